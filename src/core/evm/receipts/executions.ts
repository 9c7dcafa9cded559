import {
  type AbiFunction,
  type Address,
  decodeAbiParameters,
  decodeFunctionData,
  type Hex,
  parseAbi,
  parseAbiParameters,
  toEventSelector,
  toFunctionSelector,
  zeroAddress,
} from 'viem'
import type { Mined } from '../../thread/mined.ts'
import type { ChainLog, MinedTransaction } from '../chain-reader.ts'
import { ifReadable, type Orders, ordersInMode, ordersOf, ordersOfSafe } from './account-calls.ts'
import {
  delegationEvents,
  delegationManager,
  entryPointEvents,
  entryPoints,
  eventsIn,
  safeEvents,
} from './account-events.ts'

/** One time that an account acted inside a transaction. */
export interface Execution {
  via: Mined['via']
  /** Absent where the account's calldata is of no form that we read. */
  orders: Orders | undefined
  /** The bytes that held the orders. */
  bytes: Hex
  hasFailed: boolean
  /** Other accounts' logs are left out of a user operation's. */
  logs: ChainLog[]
  fee: bigint | undefined
  /** The EntryPoint whose deposit paid the fee. */
  depositAt?: Address
}

const bundleAbi = parseAbi([
  'function handleOps((address sender, uint256 nonce, bytes initCode, bytes callData, bytes32 limits, uint256 preGas, bytes32 fees, bytes paymaster, bytes signature)[] operations, address beneficiary)',
  'function handleOps((address sender, uint256 nonce, bytes initCode, bytes callData, uint256 callGas, uint256 checkGas, uint256 preGas, uint256 fee, uint256 tip, bytes paymaster, bytes signature)[] operations, address beneficiary)',
])
const safeAbi = parseAbi([
  'function execTransaction(address to, uint256 value, bytes data, uint8 operation, uint256 safeTxGas, uint256 baseGas, uint256 gasPrice, address gasToken, address refundTo, bytes signatures)',
])
const redeemAbi = parseAbi([
  'function redeemDelegations(bytes[] contexts, bytes32[] modes, bytes[] executions)',
])
const delegationChain = parseAbiParameters(
  '(address delegate, address delegator, bytes32 authority, (address, bytes, bytes)[] caveats, uint256 salt, bytes signature)[]',
)

/** A relayer may wrap a call in one to its own contract, which leaves the call's bytes whole. */
function callWithin<const Functions extends readonly AbiFunction[]>(data: Hex, abi: Functions) {
  const selectors = abi.map((item) => toFunctionSelector(item).slice(2))
  const start = data.search(new RegExp(selectors.join('|')))
  if (start < 0) return undefined
  return ifReadable(() => decodeFunctionData({ abi, data: `0x${data.slice(start)}` }))
}

/** An operation's logs are those between the EntryPoint's last event and its own. */
function userOperations(account: Address, { data, logs }: MinedTransaction): Execution[] {
  const operations: readonly { sender: Address; nonce: bigint; callData: Hex }[] =
    callWithin(data, bundleAbi)?.args[0] ?? []
  const found: Execution[] = []
  let start = 0
  for (const [index, log] of logs.entries()) {
    const [event] = entryPoints.includes(log.address) ? eventsIn([log], entryPointEvents) : []
    if (!event) continue
    if (event.eventName === 'UserOperationEvent' && event.args.sender === account) {
      const { nonce, success, paymaster, gasCost } = event.args
      const bytes = operations.find((op) => op.sender === account && op.nonce === nonce)?.callData
      found.push({
        via: 'user-operation',
        orders: bytes && ordersOf(account, bytes),
        bytes: bytes ?? data,
        hasFailed: !success,
        logs: logs.slice(start, index),
        fee: paymaster === zeroAddress ? gasCost : 0n,
        depositAt: log.address,
      })
    }
    start = index + 1
  }
  return found
}

function safeExecution(account: Address, sent: MinedTransaction): Execution | undefined {
  const topics = safeEvents.map((event) => toEventSelector(event))
  const events = sent.logs.filter(
    (log) => log.address === account && topics.includes(log.topics[0] ?? '0x'),
  )
  const args = callWithin(sent.data, safeAbi)?.args
  const last = events.at(-1)
  const isReverted = args && sent.to === account && sent.status === 'reverted'
  if (!last && !isReverted) return undefined
  // Inside a relayer's call, bytes and event belong together only if there is one of each.
  const selector = toFunctionSelector(safeAbi[0]).slice(2)
  const isAlone = events.length === 1 && sent.data.split(selector).length === 2
  const common = { via: 'safe', bytes: sent.data, logs: sent.logs } as const
  if (!args || (sent.to !== account && !isAlone)) {
    const hasFailed = events.every((log) => log.topics[0] !== topics[0])
    return { ...common, orders: undefined, hasFailed, fee: undefined }
  }
  const [to, value, data, operation, , , , gasToken] = args
  return {
    ...common,
    orders: ifReadable(() => ordersOfSafe({ to, value, data }, operation)),
    hasFailed: last?.topics[0] !== topics[0],
    fee: last && gasToken === zeroAddress ? BigInt(`0x0${last.data.slice(2).slice(-64)}`) : 0n,
  }
}

function redeemedOrders(account: Address, sent: MinedTransaction): Orders | undefined {
  const isRedeemed = eventsIn(sent.logs, delegationEvents).some(
    ({ address, args }) => address === delegationManager && args.account === account,
  )
  const isReverted = sent.to === delegationManager && sent.status === 'reverted'
  const args = (isRedeemed || isReverted) && callWithin(sent.data, redeemAbi)?.args
  if (!args) return undefined
  const [contexts, modes, executions] = args
  const parts = contexts.flatMap((context, at) =>
    decodeAbiParameters(delegationChain, context)[0].at(-1)?.delegator === account
      ? [ordersInMode(account, modes[at] ?? '0x', executions[at] ?? '0x')]
      : [],
  )
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined
  const isLenient = parts.some((part) => part.isLenient)
  return { calls: parts.flatMap(({ calls }) => calls), isLenient }
}

/** The transaction itself, as the account's one call. */
export function directExecution(sent: MinedTransaction): Execution {
  const { to, value, data, logs, fee, status } = sent
  const orders = { calls: [{ to, value, data }] }
  return { via: 'direct', orders, bytes: data, hasFailed: status === 'reverted', logs, fee }
}

/** What the account did in a transaction. Where nothing says, it is one execution with no orders. */
export function executionsOf(
  account: Address,
  sent: MinedTransaction,
): [Execution, ...Execution[]] {
  const [operation, ...more] = userOperations(account, sent)
  if (operation) return [operation, ...more]
  const ofSafe = safeExecution(account, sent)
  if (ofSafe) return [ofSafe]

  const whole = directExecution(sent)
  const isOwn = sent.from === account
  const isToCode = sent.to === account && sent.data !== '0x' && !sent.hasNoCode
  const orders = isToCode
    ? ordersOf(account, sent.data)
    : ifReadable(() => redeemedOrders(account, sent))
  if (orders || (isOwn && isToCode))
    return [{ ...whole, via: 'delegation', orders, fee: isOwn ? sent.fee : 0n }]
  return [isOwn ? whole : { ...whole, via: 'unknown', orders: undefined, fee: undefined }]
}
