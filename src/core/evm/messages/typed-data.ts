import {
  type Address,
  type Hex,
  hashDomain,
  hashStruct,
  hashTypedData,
  isAddress,
  type TypedDataDefinition,
  zeroAddress,
} from 'viem'
import * as z from 'zod/mini'
import { addressSchema, hasWrongChecksum } from '../../base/address.ts'
import { messageOf } from '../../base/errors.ts'
import { parseIfText } from '../../base/json.ts'
import { visibleText } from '../../base/message-text.ts'
import { hexSchema, maybe } from '../../base/schemas.ts'

type Types = Record<string, { name: string; type: string }[]>
type TypedValue = string | number | boolean | TypedValue[] | TypedStruct
interface TypedStruct {
  [field: string]: TypedValue
}

/** EIP-712 data in one spelling: only the fields that are signed, with integers as decimal text. */
export interface TypedData {
  types: Types
  primaryType: string
  domain: TypedStruct
  message: TypedStruct
}

const maxDepth = 32
const identifier = z.string().check(z.regex(/^[A-Za-z_$][\w$:]*$/))
const fieldsSchema = z.record(z.string(), z.unknown())

const wireSchema = z.object({
  types: z.record(
    identifier,
    z.array(z.object({ name: identifier, type: z.string().check(z.regex(/^[\w$:]+(\[\d*\])*$/)) })),
  ),
  primaryType: z.string(),
  domain: maybe(fieldsSchema),
  message: maybe(fieldsSchema),
})

const domainFields = [
  { name: 'name', type: 'string' },
  { name: 'version', type: 'string' },
  { name: 'chainId', type: 'uint256' },
  { name: 'verifyingContract', type: 'address' },
  { name: 'salt', type: 'bytes32' },
]

const integerSchema = z.pipe(
  z.union([z.bigint(), z.int(), z.string().check(z.regex(/^(-?\d{1,78}|0x[0-9a-f]{1,64})$/i))]),
  z.transform((integer) => BigInt(integer).toString()),
)

function schemaOfAtom(type: string): z.ZodMiniType<TypedValue> | undefined {
  if (/^u?int\d+$/.test(type)) return integerSchema
  if (/^bytes\d*$/.test(type)) return hexSchema
  if (type === 'address') return addressSchema
  if (type === 'bool') return z.boolean()
  return type === 'string' ? z.string() : undefined
}

export function elementType(type: string): string | undefined {
  return /^(.+)\[\d*\]$/.exec(type)?.[1]
}

function readValue(types: Types, type: string, value: unknown, path: string[]): TypedValue {
  const unreadable = () => new Error(`its field "${path.join('.')}" is not an exact ${type}`)
  if (path.length > maxDepth) throw new Error('it is nested too deeply')
  const element = elementType(type)
  if (element) {
    const length = /\[(\d+)\]$/.exec(type)?.[1]
    if (!Array.isArray(value) || (length && value.length !== Number(length))) throw unreadable()
    return value.map((item, index) => readValue(types, element, item, [...path, `${index}`]))
  }
  if (Object.hasOwn(types, type)) return readStruct(types, type, value, path)
  if (type === 'address' && hasWrongChecksum(value))
    throw new Error(`its field "${path.join('.')}" has a wrong checksum, so it may hold a typo`)
  const atom = schemaOfAtom(type)?.safeParse(value).data
  if (atom === undefined) throw unreadable()
  return atom
}

function readStruct(types: Types, type: string, value: unknown, path: string[]): TypedStruct {
  const given = new Map(Object.entries(value ?? {}))
  return Object.fromEntries(
    (types[type] ?? []).map((field) => [
      field.name,
      readValue(types, field.type, given.get(field.name), [...path, field.name]),
    ]),
  )
}

/** The paths of the fields that were given and not kept. */
function droppedFields(given: unknown, kept: TypedValue | undefined, path: string): string[] {
  if (kept === undefined) return given === undefined || given === null ? [] : [path]
  if (typeof kept !== 'object') return []
  const fields = new Map<string, TypedValue>(Object.entries(kept))
  return Object.entries(given ?? {}).flatMap(([name, value]) =>
    droppedFields(value, fields.get(name), path ? `${path}.${name}` : name),
  )
}

/** Reads typed data as a backend sends it, into the JSON text that the wallet is given. */
export function readTypedData(
  wire: unknown,
): { json: string; unsigned?: string[] } | { problem: string } {
  const parsed = wireSchema.safeParse(parseIfText(wire)).data
  if (!parsed || !Object.hasOwn(parsed.types, parsed.primaryType)) {
    return { problem: 'it is not valid EIP-712 data' }
  }
  try {
    const { primaryType, domain: wireDomain = {} } = parsed
    // Wallets disagree on a domain whose type is not listed, so it always is.
    const implied = domainFields.filter(({ name }) => (wireDomain[name] ?? undefined) !== undefined)
    const types = { EIP712Domain: implied, ...parsed.types }
    const domain = readStruct(types, 'EIP712Domain', wireDomain, ['domain'])
    if (typeof domain.chainId === 'string' && Number.isSafeInteger(Number(domain.chainId))) {
      domain.chainId = Number(domain.chainId)
    }
    const message = readStruct(types, primaryType, parsed.message, ['message'])
    const typedData = { types, primaryType, domain, message }
    typedDataHashes(typedData)
    const unsigned = [
      ...droppedFields(parsed.message, message, ''),
      ...droppedFields(wireDomain, domain, 'domain'),
    ]
    return { json: JSON.stringify(typedData), ...(unsigned.length > 0 && { unsigned }) }
  } catch (error) {
    return { problem: messageOf(error).replace(/\.$/, '') }
  }
}

/** For text that `readTypedData` wrote. */
export function parseTypedData(json: string): TypedData {
  return JSON.parse(json)
}

/** A hardware wallet that cannot decode a message shows the first two, and some show the third. */
export function typedDataHashes(data: TypedData): { domain: Hex; message: Hex; digest: Hex } {
  const { types, primaryType, domain, message } = data as unknown as TypedDataDefinition<Types>
  return {
    domain: hashDomain({ domain: domain ?? {}, types } as never),
    message: hashStruct({ data: message, primaryType, types } as never),
    digest: hashTypedData(data as never),
  }
}

export interface Leaf {
  path: string
  type: string
  text: string
}

/** Every single value under a field, or under the whole message. */
export function leavesOf(
  data: TypedData,
  type = data.primaryType,
  value: TypedValue = data.message,
  path = '',
): Leaf[] {
  if (Array.isArray(value)) {
    if (value.length === 0) return [{ path, type, text: 'none' }]
    return value.flatMap((item, index) =>
      leavesOf(data, elementType(type) ?? '', item, `${path}[${index}]`),
    )
  }
  if (typeof value !== 'object') return [{ path, type, text: visibleText(String(value)) }]
  return (data.types[type] ?? []).flatMap(({ name, type }) =>
    leavesOf(data, type, value[name] ?? '', path ? `${path}.${name}` : name),
  )
}

/** The addresses in a message and its domain. */
export function addressLeaves(data: TypedData): (Leaf & { text: Address })[] {
  return [...leavesOf(data), ...leavesOf(data, 'EIP712Domain', data.domain)].filter(
    (leaf): leaf is Leaf & { text: Address } =>
      leaf.type === 'address' && isAddress(leaf.text) && leaf.text !== zeroAddress,
  )
}
