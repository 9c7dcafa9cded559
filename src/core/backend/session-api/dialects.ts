import type { SessionProtocol } from '../../thread/protocols.ts'

/** Everything in which the session API's dialects differ. */
export interface Dialect {
  idHeaders: string[]
  keyHeader: string
  /** The prefix of chat, state, interrupt and updates. */
  chat: string
  /** The prefix of apps, models and model. */
  control: string
  conversations: string
  /** Tried in order, since it moved during the dialect's life. */
  simulate: string[]
  hasFlatState: boolean
  /** Apps have ids, and callbacks and secrets need an account token. */
  hasAccounts: boolean
  /** The state route wants the App named too. */
  namesAppOnState: boolean
}

const june: Dialect = {
  idHeaders: ['X-Session-Id'],
  keyHeader: 'AOMI-APP-KEY',
  chat: '/api',
  control: '/api/control',
  conversations: '/api/sessions',
  simulate: ['/api/simulate'],
  hasFlatState: false,
  hasAccounts: false,
  namesAppOnState: false,
}

const lateJune: Dialect = { ...june, control: '/api/session', hasAccounts: true }

const earlyThread: Dialect = {
  ...lateJune,
  idHeaders: ['X-Session-Id', 'X-Thread-Id'],
  control: '/api/thread',
  conversations: '/api/threads',
  namesAppOnState: true,
}

export const dialects: Record<SessionProtocol, Dialect> = {
  april: { ...june, keyHeader: 'X-API-Key', hasFlatState: true },
  june,
  'late-june': lateJune,
  'early-thread': earlyThread,
  thread: {
    ...earlyThread,
    chat: '/api/thread',
    simulate: ['/api/exec/simulate', '/api/simulate'],
  },
}
