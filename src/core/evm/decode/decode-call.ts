import {
  type Abi,
  type AbiFunction,
  type Address,
  type Hex,
  hexToString,
  parseAbiItem,
  stringToHex,
} from 'viem'
import { asText } from '../../base/json.ts'
import type { Facts } from '../../thread/facts.ts'
import type { Call, CallPayload } from '../../thread/request.ts'
import { firstReading, type Match, match, type Scope } from './decoder.ts'
import { decoders } from './decoders.ts'
import type { Intent } from './intent.ts'
import { permit2Abi } from './protocols/permits.ts'
import { tokenAbi } from './protocols/tokens.ts'
import { nativeSpent } from './roles.ts'

export interface DecodeContext {
  facts: Facts
  /** ABIs that the user pasted, by contract. */
  abis: Readonly<Record<Address, readonly AbiFunction[] | undefined>>
  /** The function signature that the trace gives for this call. */
  signature?: string | undefined
}

type Origin = Pick<CallPayload, 'chainId' | 'from'>

const maxDepth = 5
/** Past this, calldata is shown raw: offsets that overlap can make a small input decode to a huge one. */
const maxDecodedBytes = 32 * 1024

const standardAbi = [...tokenAbi, ...permit2Abi]

function abiOfSignature(signature: string | undefined): AbiFunction[] {
  try {
    const item = parseAbiItem(`function ${signature?.trim().replace(/^function\s+/, '')}` as string)
    return [item as AbiFunction]
  } catch {
    return []
  }
}

function namedCall(found: Match<Abi>, call: Call, source: 'standard' | 'trace' | 'abi'): Intent {
  const args = found.item.inputs.map(({ name, type }, index) => {
    const value = found.args?.[index]
    return {
      // A selector fixes the types. Names from the trace are only the App's word.
      name: (source === 'abi' && name) || `#${index + 1}`,
      type,
      value: asText(value),
    }
  })
  return { kind: 'call', target: call.to, value: call.value, name: found.item.name, args, source }
}

/** Data that is plain text. No code runs on it where the recipient is a person. */
function noteOf(data: Hex): string | undefined {
  const text = hexToString(data)
  return stringToHex(text) === data && /^[^\p{C}]+$/u.test(text) ? text : undefined
}

function readIntents(call: Call, origin: Origin, context: DecodeContext, depth: number): Intent[] {
  const { to, value, data } = call
  const payment = { kind: 'send', asset: 'native', to, amount: value } as const
  const unknown: Intent = { kind: 'unknown', target: to, value }
  if (data === '0x') return [payment]
  if (data.length > 2 * maxDecodedBytes || depth > maxDepth) return [unknown]
  const note = context.facts[to]?.code === 'none' ? noteOf(data) : undefined
  if (note) return [{ ...payment, note }]

  const inner = { ...context, signature: undefined }
  const scope = {
    ...scopeOf(origin, context, depth),
    readOwn: (data: Hex, value = call.value) =>
      readIntents({ to, value, data }, origin, inner, depth + 1),
  }
  const known = firstReading(decoders, (decoder) => decoder.call?.(call, scope))
  if (known.length > 0) return known

  const calldata = { from: origin.from, data }
  const candidates = [
    [match(context.abis[to] ?? [], data), 'abi'],
    [match(standardAbi, data), 'standard'],
    [match(abiOfSignature(context.signature), data), 'trace'],
  ] as const
  for (const [found, source] of candidates) {
    if (found?.trailing === 0)
      return [{ ...namedCall(found as Match<Abi>, call, source), calldata }]
  }
  return [{ ...unknown, calldata }]
}

/** Value that the decoded calls do not account for still leaves the wallet, and must show. */
function withSpareValue({ to, value }: Call, intents: Intent[]): Intent[] {
  const spare = value - nativeSpent(intents)
  return spare > 0n ? [...intents, { kind: 'send', asset: 'native', to, amount: spare }] : intents
}

export function scopeOf({ chainId, from }: Origin, context: DecodeContext, depth = 0): Scope {
  const inner = { ...context, signature: undefined }
  return {
    chainId,
    sender: from,
    facts: context.facts,
    read: (call, sender = from) =>
      withSpareValue(call, readIntents(call, { chainId, from: sender }, inner, depth + 1)),
  }
}

/** What a call asks for, from its bytes alone. A multicall gives one intent for each call inside. */
export function decodeCall(call: Call & Origin, context: DecodeContext): Intent[] {
  return withSpareValue(call, readIntents(call, call, context, 0))
}
