import { messageOf, PlaygroundError } from '../base/errors.ts'
import { fieldsOf } from '../base/fields-of.ts'
import { stringifyJson, tryParseJson } from '../base/json.ts'
import type { ToolDescriptor } from './backend.ts'

/** Throws unless the text is one JSON object. What it returns is for looking at, since it rounds. */
export function readArguments(text: string): object {
  const hint = 'Write them as one JSON object, such as {"coin": "eth"}.'
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    const detail = messageOf(error)
    throw new PlaygroundError('bad-input', 'The arguments are not JSON.', { hint, detail })
  }
  if (typeof value === 'object' && value && !Array.isArray(value)) return value
  throw new PlaygroundError('bad-input', 'The arguments are not an object.', { hint })
}

const blanks: Record<string, unknown> = {
  string: '',
  integer: 0,
  number: 0,
  boolean: false,
  array: [],
}

/** A schema may refer to itself, and is a stranger's. */
const maxSteps = 500

/** Arguments to start from: every field that is required, has a default, or may be null. */
export function sampleArguments({ name, schema }: ToolDescriptor): string {
  const root = tryParseJson(schema ?? '')
  let steps = 0

  function sample(node: unknown, isRequired: boolean, entered: string[]): unknown {
    if (steps++ > maxSteps) return undefined
    const fields = fieldsOf(node)
    const { $ref, type, properties, required, minimum } = fields
    const listed = (key: string): unknown[] => (Array.isArray(fields[key]) ? fields[key] : [])
    const options = [...listed('anyOf'), ...listed('oneOf'), ...listed('allOf')]
    const types = [type, ...options.map((option) => fieldsOf(option).type)].flat()

    if ('default' in fields) return fields.default
    if (!isRequired) return types.includes('null') ? null : undefined
    const [given] = 'const' in fields ? [fields.const] : [...listed('enum'), ...listed('examples')]
    if (given !== undefined) return given
    if (typeof $ref === 'string') {
      if (entered.includes($ref)) return null
      const [, ...path] = $ref.split('/')
      const target = path.reduce((inside, key) => fieldsOf(inside)[key], root)
      return sample(target, true, [...entered, $ref])
    }
    const option = options.find((each) => fieldsOf(each).type !== 'null')
    if (option && !properties) return sample(option, true, entered)
    const kind = String(types.find((each) => each && each !== 'null'))
    if (kind !== 'object' && !properties)
      return minimum ?? (Object.hasOwn(blanks, kind) ? blanks[kind] : null)
    return Object.fromEntries(
      Object.entries(fieldsOf(properties)).map(([key, property]) => [
        key,
        sample(property, Array.isArray(required) && required.includes(key), entered),
      ]),
    )
  }

  const args = { ...fieldsOf(sample(root, true, [])) }
  return stringifyJson(args.topic === '' ? { ...args, topic: name } : args, 2)
}
