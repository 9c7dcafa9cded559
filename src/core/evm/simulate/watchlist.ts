import {
  type Address,
  isAddressEqual,
  type Log,
  pad,
  parseAbi,
  parseEventLogs,
  zeroAddress,
} from 'viem'
import { toAddress } from '../../base/address.ts'
import type { Batch } from '../../thread/request.ts'
import type { Hints } from './dry-run.ts'

export type Holding =
  /** `hasMoved` marks a token whose log names the account. The others are guesses. */
  | { kind: 'fungible'; token: Address; hasMoved: boolean }
  | { kind: 'erc721' | 'erc1155'; token: Address; id: bigint }

export type Permission =
  | { kind: 'allowance' | 'operator'; token: Address; spender: Address }
  | { kind: 'token'; token: Address; spender: Address; id: bigint }

export interface Watchlist {
  holdings: Holding[]
  permissions: Permission[]
}

// ERC-20 and ERC-721 share their event signatures, and differ in what is indexed.
export const fungibleEvents = parseAbi([
  'event Transfer(address indexed from, address indexed to, uint256 value)',
  'event Approval(address indexed owner, address indexed spender, uint256 value)',
])
export const nftEvents = parseAbi([
  'event Transfer(address indexed from, address indexed to, uint256 indexed id)',
  'event Approval(address indexed owner, address indexed spender, uint256 indexed id)',
  'event ApprovalForAll(address indexed owner, address indexed spender, bool approved)',
  'event TransferSingle(address indexed by, address indexed from, address indexed to, uint256 id, uint256 value)',
  'event TransferBatch(address indexed by, address indexed from, address indexed to, uint256[] ids, uint256[] values)',
])

/** What a batch may touch. Logs only say where to look: any contract can emit any amount. */
export function watchlist({ from, calls }: Batch, hints: Hints, allLogs: Log[]): Watchlist {
  const holdings = new Map<string, Holding>()
  const permissions = new Map<string, Permission>()
  const hold = (holding: Holding) =>
    holdings.set(`${holding.token} ${'id' in holding && holding.id}`, holding)
  const permit = (permission: Permission) =>
    permissions.set(Object.values(permission).join(), permission)

  const accountTopic = pad(from).toLowerCase()
  const logs = allLogs.filter(({ topics }) => topics.some((topic) => topic === accountTopic))

  // Wrapping emits no Transfer, so every target and every emitter is tried as a token.
  const guesses = [...hints.tokens, ...calls.map(({ to }) => to), ...logs.map((log) => log.address)]
  for (const guess of guesses) hold({ kind: 'fungible', token: toAddress(guess), hasMoved: false })
  for (const { token, spender } of hints.allowances) {
    permit({ kind: 'allowance', token: toAddress(token), spender: toAddress(spender) })
  }

  for (const { address, eventName, args } of parseEventLogs({ abi: fungibleEvents, logs })) {
    const token = toAddress(address)
    if (eventName === 'Transfer') hold({ kind: 'fungible', token, hasMoved: true })
    else if (isAddressEqual(args.owner, from)) {
      permit({ kind: 'allowance', token, spender: args.spender })
    }
  }

  for (const { address, eventName, args } of parseEventLogs({ abi: nftEvents, logs })) {
    const token = toAddress(address)
    if (eventName === 'Transfer') hold({ kind: 'erc721', token, id: args.id })
    else if (eventName === 'TransferSingle') hold({ kind: 'erc1155', token, id: args.id })
    else if (eventName === 'TransferBatch') {
      for (const id of args.ids) hold({ kind: 'erc1155', token, id })
    } else if (isAddressEqual(args.owner, from) && args.spender !== zeroAddress) {
      const { spender } = args
      if (eventName === 'Approval') permit({ kind: 'token', token, spender, id: args.id })
      else permit({ kind: 'operator', token, spender })
    }
  }

  return { holdings: [...holdings.values()], permissions: [...permissions.values()] }
}
