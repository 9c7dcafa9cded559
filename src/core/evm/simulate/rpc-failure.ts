import { type Hex, isHex } from 'viem'
import { PlaygroundError } from '../../base/errors.ts'

type Layer = Record<string, unknown>

/** viem and wallets each wrap the node's error, under names of their own. */
function layers(error: unknown, depth = 0): Layer[] {
  if (typeof error !== 'object' || error === null || depth > 8) return []
  const layer = error as Layer
  const inner = [layer.cause, layer.data, layer.originalError]
  return [layer, ...inner.flatMap((wrapped) => layers(wrapped, depth + 1))]
}

/** Reads the node's own words. viem's `message` adds the URL, the request and its own guesses. */
function says(error: unknown, pattern: RegExp): boolean {
  return layers(error).some((layer) =>
    pattern.test(String('shortMessage' in layer ? layer.details : layer.message)),
  )
}

const refusalCodes: unknown[] = [-32600, -32601, -32602, -32004, 4200]
const refusalStatuses: unknown[] = [400, 403, 405, 501]
const refusalWords =
  /unsupported|not (supported|allowed|implemented|whitelisted)|method.*(not found|not exist|not available)|too many (arguments|params)/i

/** The RPC does not offer this kind of request, so asking again would not help. */
export function isRefusal(error: unknown): boolean {
  const hasCode = layers(error).some(
    ({ code, status }) => refusalCodes.includes(code) || refusalStatuses.includes(status),
  )
  return (hasCode || says(error, refusalWords)) && !isBusy(error)
}

const busyCodes: unknown[] = [429, -32005, -32007, -32016]
const busyWords =
  /rate.?limit|too many requests|timed? ?out|(header|block) not found|unknown block|beyond (the )?current head/i

/** A rate limit, a timeout, or a node that lacks a block which another has just named. */
export function isBusy(error: unknown): boolean {
  const hasCode = layers(error).some(
    ({ code, status }) => busyCodes.includes(code) || status === 429 || status === 408,
  )
  // A contract may revert with any words.
  return hasCode || (says(error, busyWords) && !revertDataOf(error))
}

/** Asking again would get the same answer. */
export function isFinal(error: unknown): boolean {
  const isOurs = layers(error).some((layer) => layer instanceof PlaygroundError)
  return isOurs || isRefusal(error) || isUnstartable(error) || revertDataOf(error) !== undefined
}

/** One call lacked the value or gas to start, which fails a whole `eth_simulateV1` request. */
export function isUnstartable(error: unknown): boolean {
  return says(error, /insufficient (funds|balance)|out ?of ?funds|intrinsic gas|gas limit/i)
}

/** The revert data of an `eth_call`, or nothing when it was the RPC that failed. */
export function revertDataOf(error: unknown): Hex | undefined {
  const hasReverted =
    layers(error).some(({ code }) => code === 3) ||
    says(error, /\brevert|out ?of ?gas|invalid ?(fe)?(opcode|jump)/i)
  if (!hasReverted) return undefined
  const found = layers(error).map(({ data }) => data)
  return found.find((data) => isHex(data)) ?? '0x'
}
