import {
  type AbiFunction,
  type AbiParameter,
  encodeFunctionData,
  type Hex,
  parseAbiItem,
} from 'viem'
import { hasWrongChecksum, parseAddress } from '#core/base/address.ts'
import { messageOf } from '#core/base/errors.ts'
import { asText, tryParseJson } from '#core/base/json.ts'
import { integerSchema, mistyped } from './host-tool.ts'

export const isBytes = (value: unknown): value is Hex =>
  typeof value === 'string' && /^0x([0-9a-f]{2})*$/i.test(value)

/** Takes Solidity's spelling, and Foundry's, in which a second list is what the function returns. */
function parseSignature(signature: string): AbiFunction {
  const text = signature
    .trim()
    .replace(/^function\s+/, '')
    .replace(/\)\s*\(/, ') returns (')
  try {
    return parseAbiItem(`function ${text}` as string) as AbiFunction
  } catch {
    throw new Error(`"${signature}" is not a function signature like approve(address,uint256).`)
  }
}

/** A list may come as JSON, or in Foundry's spelling: `[1,2]` and `(0x…,[1,2])`. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value
  if (typeof value !== 'string') return undefined
  const items = value.replace(/"(?:[^"\\]|\\.)*"|[()]|[^\s,()[\]"][^,()[\]"]*/g, (part) => {
    if (part === '(' || part === ')') return part === '(' ? '[' : ']'
    return part.startsWith('"') ? part : JSON.stringify(part.trimEnd())
  })
  const list = tryParseJson(items)
  return Array.isArray(list) ? list : undefined
}

function readList(parameters: readonly AbiParameter[], values: unknown[]): unknown[] {
  if (values.length === parameters.length) {
    return parameters.map((parameter, index) => readValue(parameter, values[index]))
  }
  const types = parameters.map(({ type }) => type).join(',')
  throw new Error(`(${types}) takes ${parameters.length} values, and got ${values.length}.`)
}

/** Hosts take every value as text. Nothing that could be read in two ways is guessed at. */
function readValue(parameter: AbiParameter, value: unknown): unknown {
  const { type } = parameter
  const refuse = () => {
    throw new Error(`${asText(value)} is not a valid ${type}.`)
  }
  const inner = /^(.+)\[\d*\]$/.exec(type)?.[1]
  if (inner) {
    return (itemsOf(value) ?? refuse()).map((item) =>
      readValue({ ...parameter, type: inner }, item),
    )
  }
  if ('components' in parameter) return readList(parameter.components, itemsOf(value) ?? refuse())
  if (/^u?int/.test(type)) return integerSchema.safeParse(value).data ?? refuse()
  if (type === 'bool') return /^(true|false)$/.test(`${value}`) ? `${value}` === 'true' : refuse()
  if (typeof value !== 'string') return refuse()
  if (type === 'address')
    return hasWrongChecksum(value) ? mistyped(value) : (parseAddress(value) ?? refuse())
  return type === 'string' || isBytes(value) ? value : refuse()
}

export function encodeCall(signature: string, values: unknown[]) {
  const method = parseSignature(signature)
  const args = readList(method.inputs, values)
  try {
    return { method, data: encodeFunctionData({ abi: [method], args }) }
  } catch (error) {
    throw new Error(messageOf(error))
  }
}
