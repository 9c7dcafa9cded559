import {
  type Address,
  decodeAbiParameters,
  decodeFunctionData,
  type Hex,
  parseAbi,
  parseAbiParameters,
  size,
  slice,
  zeroAddress,
} from 'viem'
import { toAddress } from '../../base/address.ts'
import type { Call } from '../../thread/request.ts'

/** What an account was told to do. */
export interface Orders {
  calls: Call[]
  /** A call that fails is passed over, so the success of the whole proves nothing about it. */
  isLenient?: boolean
}

const abi = parseAbi([
  'struct Call { address to; uint256 value; bytes data; }',
  'function execute(address to, uint256 value, bytes data)',
  'function execute(Call call)',
  'function execute(bytes32 mode, bytes data)',
  'function executeBatch(Call[] calls)',
  'function executeBatch(address[] to, bytes[] data)',
  'function executeBatch(address[] to, uint256[] value, bytes[] data)',
  'function executeUserOp(address to, uint256 value, bytes data, uint8 operation)',
  'function executeUserOpWithErrorString(address to, uint256 value, bytes data, uint8 operation)',
])
export const multiSendAbi = parseAbi(['function multiSend(bytes transactions)'])
const batchParameters = parseAbiParameters('(address to, uint256 value, bytes data)[]')
/** ERC-4337 lets an account put this selector before its own calldata. */
const executeUserOpPrefix = /^0x8dd7712f/

/** viem's decoders throw at bytes of another shape, which here is an ordinary answer. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const bytesOf = (data: Hex, start: number, end?: number): Hex =>
  `0x${data.slice(2 + start * 2, end === undefined ? undefined : 2 + end * 2)}`

function packedCall(packed: Hex, data: Hex): Call {
  return { to: toAddress(slice(packed, 0, 20)), value: BigInt(slice(packed, 20, 52)), data }
}

/** ERC-7579's modes, of which ERC-7821 keeps the batch. */
export function ordersInMode(account: Address, mode: Hex, data: Hex): Orders | undefined {
  const [callType, isLenient] = [slice(mode, 0, 1), slice(mode, 1, 2) !== '0x00']
  if (callType === '0x00') return { calls: [packedCall(data, bytesOf(data, 52))], isLenient }
  const isBatchOfBatches = slice(mode, 6, 10) === '0x78210002'
  if (callType !== '0x01' || isBatchOfBatches) return undefined
  const [calls] = decodeAbiParameters(batchParameters, data)
  const named = calls.map((call) => (call.to === zeroAddress ? { ...call, to: account } : call))
  return { calls: named, isLenient }
}

/** The calls in MultiSend's argument. It throws where the last is cut short. */
export function unpackMultiSend(packed: Hex): (Call & { operation: number })[] {
  const calls = []
  for (let at = 0; at < size(packed); ) {
    const head = slice(packed, at, at + 85, { strict: true })
    const end = at + 85 + Number(slice(head, 53))
    if (end > size(packed)) throw new RangeError('A call runs past the end of the batch.')
    const call = packedCall(slice(head, 1), bytesOf(packed, at + 85, end))
    calls.push({ ...call, operation: Number(slice(head, 0, 1)) })
    at = end
  }
  return calls
}

/** A Safe's call, or the calls that it runs through MultiSend. */
export function ordersOfSafe(call: Call, operation: number): Orders | undefined {
  if (operation === 0) return { calls: [call] }
  const calls = unpackMultiSend(decodeFunctionData({ abi: multiSendAbi, data: call.data }).args[0])
  if (calls.some(({ operation }) => operation !== 0)) return undefined
  return { calls: calls.map(({ to, value, data }) => ({ to, value, data })) }
}

/** Reads a smart account's own calldata, in the forms that the common accounts use. */
export function ordersOf(account: Address, calldata: Hex): Orders | undefined {
  return ifReadable(() => {
    const data = calldata.replace(executeUserOpPrefix, '0x') as Hex
    const { functionName, args } = decodeFunctionData({ abi, data })
    if (functionName === 'execute') {
      if (args.length === 1) return { calls: [args[0]] }
      if (args.length === 2) return ordersInMode(account, ...args)
      return { calls: [{ to: args[0], value: args[1], data: args[2] }] }
    }
    if (functionName !== 'executeBatch')
      return ordersOfSafe({ to: args[0], value: args[1], data: args[2] }, args[3])
    if (args.length === 1) return { calls: [...args[0]] }
    const [values, bytes] = args.length === 3 ? [args[1], args[2]] : [[], args[1]]
    const calls = args[0].map((to, at) => ({
      to,
      value: values[at] ?? 0n,
      data: bytes[at] ?? '0x',
    }))
    return { calls }
  })
}
