import {
  type Abi,
  type AbiFunction,
  type AbiParameter,
  type Address,
  type DecodeAbiParametersReturnType,
  type DecodeFunctionDataReturnType,
  decodeAbiParameters,
  decodeFunctionData,
  encodeAbiParameters,
  ethAddress,
  type Hex,
  type ParseAbiParameters,
  parseAbiParameters,
  toFunctionSelector,
  zeroAddress,
} from 'viem'
import type * as z from 'zod/mini'
import type { Asset } from '../../thread/chain-simulation.ts'
import type { Facts } from '../../thread/facts.ts'
import type { Call } from '../../thread/request.ts'
import type { TypedData } from '../messages/typed-data.ts'
import type { Intent } from './intent.ts'

export interface Scope {
  chainId: number
  /** Who makes the call or signs the message. Inside a Safe's transaction, that is the Safe. */
  sender: Address
  facts: Facts
  /** Reads an inner call with every decoder. Value that it leaves unexplained shows as a payment. */
  read(call: Call, sender?: Address): Intent[]
}

interface CallScope extends Scope {
  /** Reads a call that the contract makes to itself, whose value is the outer call's. */
  readOwn(data: Hex, value?: bigint): Intent[]
}

interface MessageScope extends Scope {
  /** The domain's `verifyingContract`. */
  contract: Address | undefined
}

/** Nothing, or an empty list, passes the request on to the next decoder. */
type Reading = Intent | Intent[] | undefined

type Addresses = Address | readonly Address[]

/** What we know of one protocol. List it in `decoders.ts`. */
export interface Decoder {
  /** Its contracts by name: at the same addresses on every chain, or by chain id. */
  contracts?: Record<string, Addresses | Record<number, Addresses>>
  /**
   * The unlimited approval that its contracts ask of everyone: `lasting` where they take tokens only
   * against the owner's signature, and `monthly` where it is a Permit2 allowance that soon expires.
   */
  usualApproval?: 'lasting' | 'monthly'
  call?(call: Call, scope: CallScope): Reading
  message?(data: TypedData, scope: MessageScope): Reading
}

export type Match<Items extends Abi> = DecodeFunctionDataReturnType<Items> & {
  item: AbiFunction
  /** Bytes after the arguments, which are a common way to tag a referrer. */
  trailing: number
}

const selectors = new WeakMap<AbiFunction, Hex>()

function selectorOf(item: AbiFunction): Hex {
  const selector = selectors.get(item) ?? toFunctionSelector(item)
  selectors.set(item, selector)
  return selector
}

/** Decodes only if the arguments encode back to the same bytes, so that nothing hides in them. */
export function match<const Items extends readonly AbiFunction[]>(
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

/** Like `match`, for arguments with no selector. Throws if they do not fit. */
export function decodeExactly<const Types extends string>(types: Types, data: Hex) {
  const parameters = parseAbiParameters(types as string) as readonly AbiParameter[]
  const values = decodeAbiParameters(parameters, data)
  if (!data.startsWith(encodeAbiParameters(parameters, values).toLowerCase()))
    throw new Error(`Not encoded as ${types}`)
  return values as DecodeAbiParametersReturnType<
    Extract<ParseAbiParameters<Types>, readonly AbiParameter[]>
  >
}

/** Aggregators write the native coin as the zero address, or as all `e`s. */
export function assetAt(token: Address): Asset {
  return token === zeroAddress || token.toLowerCase() === ethAddress ? 'native' : token
}

/** A message's signed fields, if they have this shape. */
export function fieldsOf<Fields>(schema: z.ZodMiniType<Fields>, { message }: TypedData) {
  return schema.safeParse(message).data
}

/** The first decoder's reading that says anything. One that throws on odd bytes has said nothing. */
export function firstReading(decoders: Decoder[], read: (decoder: Decoder) => Reading): Intent[] {
  for (const decoder of decoders) {
    try {
      const intents = [read(decoder) ?? []].flat()
      if (intents.length > 0) return intents
    } catch {}
  }
  return []
}
