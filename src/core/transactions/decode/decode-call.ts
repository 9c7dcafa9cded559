import {
  type Abi,
  type AbiFunction,
  type Address,
  type DecodeFunctionDataReturnType,
  decodeFunctionData,
  encodeAbiParameters,
  type Hex,
  parseAbi,
  parseAbiItem,
  toFunctionSelector,
} from 'viem'
import { asText } from '../../json.ts'
import type { Call } from '../request.ts'
import type { Facts } from './contract-facts.ts'
import { amountsOf, type Intent } from './intent.ts'
import {
  permit2Abi,
  readPermit2Call,
  readRouterCall,
  readTokenCall,
  routerAbi,
  tokenAbi,
} from './standard-calls.ts'

export interface DecodeContext {
  facts: Facts
  /** ABIs that the user pasted, by contract. */
  abis: Readonly<Record<Address, readonly AbiFunction[] | undefined>>
  /** The function signature that the trace gives for this call. */
  signature?: string | undefined
}

const multicallAbi = parseAbi([
  'function multicall(bytes[] calls)',
  'function multicall(uint256 deadline, bytes[] calls)',
  'function multicall(bytes32 previousBlockhash, bytes[] calls)',
  'function aggregate((address target, bytes callData)[] calls)',
  'function tryAggregate(bool requireSuccess, (address target, bytes callData)[] calls)',
  'function aggregate3((address target, bool allowFailure, bytes callData)[] calls)',
  'function aggregate3Value((address target, bool allowFailure, uint256 value, bytes callData)[] calls)',
])

const maxDepth = 3
/** Past this, calldata is shown raw: offsets that overlap can make a small input decode to a huge one. */
const maxDecodedBytes = 32 * 1024

type Match<Items extends Abi> = DecodeFunctionDataReturnType<Items> & {
  item: AbiFunction
  trailing: number
}

const selectors = new WeakMap<AbiFunction, Hex>()

function selectorOf(item: AbiFunction): Hex {
  const selector = selectors.get(item) ?? toFunctionSelector(item)
  selectors.set(item, selector)
  return selector
}

/** Decodes only if the arguments encode back to the same bytes, so that nothing hides in them. */
function match<const Items extends readonly AbiFunction[]>(
  abi: Items,
  data: Hex,
): Match<Items> | undefined {
  try {
    const item = abi.find((candidate) => data.startsWith(selectorOf(candidate)))
    if (!item) return undefined
    const decoded = decodeFunctionData({ abi: [item], data })
    const again = selectorOf(item) + encodeAbiParameters(item.inputs, decoded.args ?? []).slice(2)
    if (!data.startsWith(again.toLowerCase())) return undefined
    return { ...decoded, item, trailing: (data.length - again.length) / 2 } as Match<Items>
  } catch {
    return undefined
  }
}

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

function readBundle(
  { args }: Match<typeof multicallAbi>,
  { to, value }: Call,
  read: (call: Call) => Intent[],
): Intent[] {
  let unclaimed = value
  return (args.length === 1 ? args[0] : args[1]).flatMap((inner): Intent[] => {
    if (typeof inner !== 'string') {
      const sent = (inner as { value?: bigint }).value ?? 0n
      const call = { to: inner.target, value: sent, data: inner.callData }
      return withSpareValue(call, read(call)).map((intent) => ({ relay: to, ...intent }))
    }
    // A contract that calls itself shows each call the whole value. The first to pay with it gets it.
    const intents = read({ to, value: unclaimed, data: inner }).map((intent) =>
      'value' in intent && !intent.relay ? { ...intent, value: 0n } : intent,
    )
    const claimed = totalNativeSpent(intents)
    unclaimed = claimed < unclaimed ? unclaimed - claimed : 0n
    return intents
  })
}

function nativeSpent(intent: Intent): bigint {
  if (intent.kind === 'call' || intent.kind === 'unknown') return intent.value
  const spent = amountsOf(intent).filter(({ asset }, index) => {
    const isOutput =
      intent.kind === 'swap'
        ? index === 1
        : intent.kind === 'liquidity' && intent.action === 'remove'
    return asset === 'native' && !isOutput
  })
  return spent.reduce((total, { amount }) => total + amount, 0n)
}

function totalNativeSpent(intents: Intent[]): bigint {
  return intents.reduce((total, intent) => total + nativeSpent(intent), 0n)
}

function readIntents(call: Call, context: DecodeContext, depth: number): Intent[] {
  const { to, value, data } = call
  const unknown: Intent[] = [{ kind: 'unknown', target: to, value }]
  if (data === '0x') return [{ kind: 'send', asset: 'native', to, amount: value }]
  if (data.length > 2 * maxDecodedBytes) return unknown

  const bundle = depth < maxDepth ? match(multicallAbi, data) : undefined
  const readInner = (inner: Call) =>
    readIntents(inner, { ...context, signature: undefined }, depth + 1)
  const bundled = bundle ? readBundle(bundle, call, readInner) : []
  if (bundled.length > 0) return bundled

  const token = match(tokenAbi, data)
  const permit = match(permit2Abi, data)
  const router = match(routerAbi, data)
  const known = [
    (token && readTokenCall(token, call, context.facts[to])) ??
      (permit && readPermit2Call(permit, call)) ??
      (router && readRouterCall(router, call)) ??
      [],
  ].flat()
  // Bytes after a standard call's arguments are a common way to tag a referrer, and are ignored.
  if (known.length > 0) return known

  const candidates = [
    [match(context.abis[to] ?? [], data), 'abi'],
    [token ?? permit ?? router, 'standard'],
    [match(abiOfSignature(context.signature), data), 'trace'],
  ] as const
  for (const [found, source] of candidates) {
    if (found?.trailing === 0) return [namedCall(found as Match<Abi>, call, source)]
  }
  return unknown
}

/** Value that the decoded calls do not account for still leaves the wallet, and must show. */
function withSpareValue({ to, value }: Call, intents: Intent[]): Intent[] {
  const spare = value - totalNativeSpent(intents)
  return spare > 0n ? [...intents, { kind: 'send', asset: 'native', to, amount: spare }] : intents
}

/** What a call asks for, from its bytes alone. A multicall gives one intent for each call inside. */
export function decodeCall(call: Call, context: DecodeContext): Intent[] {
  return withSpareValue(call, readIntents(call, context, 0))
}
