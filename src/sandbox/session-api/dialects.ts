export type DialectName = 'april' | 'june' | 'late-june' | 'early-thread' | 'thread'

/** Everything in which one period's wire differs from another's. */
export type Dialect = {
  /** The server reads the first. A preflight allows them all. */
  idHeaders: [string, ...string[]]
  idField: 'session_id' | 'thread_id'
  keyHeader: string
  paths: { chat: string; control: string; conversations: string; simulate: string }
  /** Callbacks, secrets and conversations need a bearer, and the routes are published. */
  accounts: boolean
  archives: boolean
  appItems: 'names' | 'objects' | 'objects-with-ids'
  secretSlots: boolean
  userState: 'flat' | 'nested' | 'camel-case' | 'wallet-list'
  signsText: boolean
  /** What a staged call says of its own state. */
  stagedStatus: object
  /** Messages carry a key, and tool messages their tool's name and arguments. */
  detailedMessages: boolean
  /** Side-channel frames have ids, and can be asked for again. */
  replays: boolean
  /** The period's names for the engine's host tools. */
  toolNames: Record<string, string>
}

const april: Dialect = {
  idHeaders: ['X-Session-Id'],
  idField: 'session_id',
  keyHeader: 'X-API-Key',
  paths: {
    chat: '/api',
    control: '/api/control',
    conversations: '/api/sessions',
    simulate: '/api/simulate',
  },
  accounts: false,
  archives: true,
  appItems: 'names',
  secretSlots: false,
  userState: 'flat',
  signsText: false,
  stagedStatus: { status: 'pending_approval' },
  detailedMessages: false,
  replays: false,
  toolNames: {
    evm_stage_tx: 'stage_tx',
    evm_commit_txs: 'commit_tx',
    evm_commit_message: 'commit_eip712',
  },
}

const june: Dialect = {
  ...april,
  keyHeader: 'AOMI-APP-KEY',
  appItems: 'objects',
  secretSlots: true,
  userState: 'nested',
  signsText: true,
  stagedStatus: {},
  toolNames: { evm_stage_tx: 'stage_tx', evm_commit_txs: 'commit_txs' },
}

const lateJune: Dialect = {
  ...june,
  keyHeader: 'Aomi-App-Key',
  paths: { ...june.paths, control: '/api/session' },
  accounts: true,
  archives: false,
  appItems: 'objects-with-ids',
  userState: 'camel-case',
}

const earlyThread: Dialect = {
  ...lateJune,
  idHeaders: ['X-Thread-Id', 'X-Session-Id'],
  idField: 'thread_id',
  paths: { ...lateJune.paths, control: '/api/thread', conversations: '/api/threads' },
  userState: 'wallet-list',
  stagedStatus: { current_lifecycle: 'queued' },
  replays: true,
}

const thread: Dialect = {
  ...earlyThread,
  paths: { ...earlyThread.paths, chat: '/api/thread', simulate: '/api/exec/simulate' },
  archives: true,
  detailedMessages: true,
  toolNames: { get_erc20_balance: 'evm_call' },
}

export const dialects: Record<DialectName, Dialect> = {
  april,
  june,
  'late-june': lateJune,
  'early-thread': earlyThread,
  thread,
}
