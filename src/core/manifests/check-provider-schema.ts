import { fieldsOf } from '../base/fields-of.ts'
import { isTable, type Path, type Remark, remark } from './findings.ts'
import { fitForProvider } from './provider-schema.ts'

type Schema = Record<string, unknown>

const unions = ['oneOf', 'anyOf', 'allOf']
const saysItsType = ['type', '$ref', 'enum', 'const', ...unions]

function strictFault(schema: unknown): string | undefined {
  if (!isTable(schema) || !saysItsType.some((key) => key in schema))
    return 'has no type, as a serde_json::Value gives'
  if (schema.additionalProperties || schema.patternProperties) return 'is a map'
  const isObject = [schema.type].flat().includes('object')
  const isListed = ['properties', ...unions].some((key) => key in schema)
  return isObject && !isListed ? 'is an object with no "properties"' : undefined
}

/** The schemas directly inside one, each with its path and the name that a builder knows it by. */
function* partsOf(schema: Schema, name: string): Generator<[Path, string, unknown]> {
  for (const [key, part] of Object.entries(fieldsOf(schema.properties)))
    yield [['properties', key], name ? `${name}.${key}` : key, part]
  for (const table of ['$defs', 'definitions']) {
    for (const [key, part] of Object.entries(fieldsOf(schema[table])))
      yield [[table, key], key, part]
  }
  for (const key of [...unions, 'prefixItems', 'items']) {
    const parts = schema[key]
    const inner = unions.includes(key) ? name : `${name}[]`
    if (Array.isArray(parts)) {
      for (const [index, part] of parts.entries()) yield [[key, index], inner, part]
    } else if (parts) yield [[key], inner, parts]
  }
}

function* checkParts(tool: string, schema: Schema, path: Path, within = ''): Generator<Remark> {
  for (const [steps, name, part] of partsOf(schema, within)) {
    const at = [...path, ...steps]
    const fault = name && strictFault(part)
    if (fault) {
      const message = `In the arguments of ${tool}, ${name} ${fault}. OpenAI's strict mode refuses that. Use a struct, a list of structs or text.`
      yield remark('warning', at, message)
    } else if (isTable(part)) yield* checkParts(tool, part, at, name)
  }
}

/** What a model's provider would refuse in a tool's schema, though Aomi loads the App. */
export function* checkProviderSchema(tool: string, schema: Schema, path: Path): Generator<Remark> {
  const union = unions.find((key) => key in schema)
  if (union) {
    const message = `The arguments of ${tool} have ${union} at their root, as an enum or a flattened enum gives. Anthropic refuses every request that offers this tool. Put the enum in a named field of a struct.`
    yield remark('warning', [...path, union], message)
  }
  const { mended } = fitForProvider(schema)
  if (mended.length > 0) {
    const message = `A provider can refuse every request that offers ${tool}, because of its schema: ${mended.join(', and ')}. The playground mends that, and Aomi may not. Make its arguments a struct with at least one field, which can be optional.`
    yield remark('warning', path, message)
  }
  yield* checkParts(tool, schema, path)
}
