import type { ToolDescriptor } from '../backend/backend.ts'
import { plural } from '../base/format.ts'
import { tryParseJson } from '../base/json.ts'
import { isTable, type Path, type Remark, remark, styleNote, textOf } from './findings.ts'

const maxNameLength = 64
const showsIntent = /(^|_)(search|get|build|submit)_/
const givesExample = /\be\.g\b|example|such as|\blike\b|["'`][^"'`]+["'`]|\d/i

/** Follows a reference into the schema's own definitions, where generated schemas keep named types. */
function definitionOf(argument: Record<string, unknown>, schema: unknown): Record<string, unknown> {
  const [, ...keys] = textOf(argument.$ref)?.split('/') ?? []
  const found = keys.reduce((node, key) => (isTable(node) ? node[key] : undefined), schema)
  return keys.length > 0 && isTable(found) ? found : {}
}

function* checkArguments({ name, schema: text }: ToolDescriptor, path: Path): Generator<Remark> {
  const schema = tryParseJson(text ?? '')
  if (!isTable(schema) || !isTable(schema.properties)) return
  for (const [key, value] of Object.entries(schema.properties)) {
    const argument = isTable(value) ? { ...definitionOf(value, schema), ...value } : {}
    const description = textOf(argument.description)
    const at = [...path, 'parameters_schema', 'properties', key]
    const showsValues =
      argument.type === 'boolean' ||
      ['examples', 'example', 'enum', 'default'].some((field) => field in argument)
    if (!description) {
      yield remark(
        'warning',
        at,
        `The argument ${key} of ${name} has no description for the model to read.`,
      )
    } else if (!showsValues && !givesExample.test(description)) {
      yield styleNote(at, `The argument ${key} of ${name} gives no example value.`)
    }
  }
}

function* remarksOn(tools: ToolDescriptor[]): Generator<Remark> {
  const count = `The App has ${plural(tools.length, 'tool')}. Aomi advises 3 to 8`
  if (tools.length > 8)
    yield remark('warning', ['tools'], `${count}, so that the model picks the right one.`)
  if (tools.length < 3) yield styleNote(['tools'], `${count}.`)
  const seen = new Set<string>()
  const nameByDescription = new Map<string, string>()
  for (const [index, tool] of tools.entries()) {
    const { name } = tool
    const path = ['tools', index]
    if (!name) {
      yield remark('error', path, `Tool ${index + 1} has no name.`)
      continue
    }
    if (seen.has(name)) yield remark('error', [...path, 'name'], `Two tools are named ${name}.`)
    seen.add(name)
    if (name.length > maxNameLength) {
      const message = `OpenAI refuses a tool name of over ${maxNameLength} characters, such as ${name}.`
      yield remark('warning', [...path, 'name'], message)
    }
    if (!showsIntent.test(name)) {
      yield styleNote(
        [...path, 'name'],
        `Aomi advises a name with search_, get_, build_ or submit_ in place of ${name}.`,
      )
    }
    const description = textOf(tool.description)?.trim().replace(/\s+/g, ' ').toLowerCase()
    const twin = description && nameByDescription.get(description)
    if (twin) {
      yield remark(
        'warning',
        [...path, 'description'],
        `${twin} and ${name} have the same description, so the model has only their names to choose by.`,
      )
    } else if (description) nameByDescription.set(description, name)
    else {
      yield remark(
        'warning',
        [...path, 'description'],
        `${name} has no description for the model to read.`,
      )
    }
    yield* checkArguments(tool, path)
  }
}

/** Holds a list of tools against Aomi's guidance. The paths are those of a plugin manifest. */
export function checkTools(tools: ToolDescriptor[]): Remark[] {
  return [...remarksOn(tools)]
}
