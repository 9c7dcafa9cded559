import type { AbiParameter, AbiParameterToPrimitiveType } from 'viem'
import { elementType, type TypedData } from '../messages/typed-data.ts'

type Types = TypedData['types']

function isOfType(expected: AbiParameter, type: string, types: Types): boolean {
  if (!('components' in expected)) return type === expected.type
  const struct = elementType(type) ?? type
  const fields = types[struct]
  return (
    expected.type === `tuple${type.slice(struct.length)}` &&
    fields?.length === expected.components.length &&
    expected.components.every((component, index) => {
      const field = fields[index]
      return field && field.name === component.name && isOfType(component, field.type, types)
    })
  )
}

/** Integers become what viem gives for their width. */
function nativeValue(parameter: AbiParameter, value: unknown): unknown {
  const element = elementType(parameter.type)
  if (element) {
    return (value as unknown[]).map((item) => nativeValue({ ...parameter, type: element }, item))
  }
  if ('components' in parameter) {
    const fields = value as Record<string, unknown>
    return Object.fromEntries(
      parameter.components.map((one) => [one.name, nativeValue(one, fields[one.name ?? ''])]),
    )
  }
  const bits = /^u?int(\d+)$/.exec(parameter.type)?.[1]
  if (!bits) return value
  return Number(bits) > 48 ? BigInt(value as string) : Number(value)
}

/**
 * A message's fields, only if it has this struct's name and exactly its fields, in order. One field
 * more could change what the others mean.
 */
export function signedStruct<const Struct extends AbiParameter>(
  struct: Struct,
  { primaryType, types, message }: TypedData,
): AbiParameterToPrimitiveType<Struct> | undefined {
  return primaryType === struct.name && isOfType(struct, primaryType, types)
    ? (nativeValue(struct, message) as AbiParameterToPrimitiveType<Struct>)
    : undefined
}
