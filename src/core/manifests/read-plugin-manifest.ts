import type { ToolDescriptor } from '../backend/backend.ts'
import { fieldsOf } from '../base/fields-of.ts'
import { parseJson, stringifyJson } from '../base/json.ts'
import { checkHostFit } from './check-host-fit.ts'
import { checkProviderSchema } from './check-provider-schema.ts'
import { checkSkills } from './check-skills.ts'
import { checkPreamble } from './check-tool-names.ts'
import { checkTools } from './check-tools.ts'
import {
  checkName,
  isTable,
  isTextList,
  noteUnknownKeys,
  type Reading,
  type Remark,
  remark,
  styleNote,
  textOf,
} from './findings.ts'

const knownKeys = [
  'sdk_version',
  'name',
  'version',
  'preamble',
  'tools',
  'namespaces',
  'secrets',
  'ffi_version',
  'required_interfaces',
  'broadcast',
  'evm_execution',
  'skills',
  'skill',
]

function readTool(tool: unknown): ToolDescriptor {
  const { name, description, parameters_schema: schema } = isTable(tool) ? tool : {}
  return {
    name: textOf(name) ?? '',
    description: textOf(description),
    // JSON Schema's `true` takes anything, as an empty schema does.
    schema: schema === true ? '{}' : isTable(schema) ? stringifyJson(schema) : undefined,
  }
}

const slotName = (slot: unknown) => (isTable(slot) ? textOf(slot.name) : undefined)

function* checkManifestFields(
  file: Record<string, unknown>,
  tools: ToolDescriptor[],
): Generator<Remark> {
  yield* checkName(file.name, ['name'])
  for (const key of ['sdk_version', 'version']) {
    if (!textOf(file[key]))
      yield remark('error', [key], `${key} must be set, as text such as "0.1.0".`)
  }
  const preamble = textOf(file.preamble)
  if (!preamble) {
    yield remark(
      'warning',
      ['preamble'],
      'There is no preamble, so the model is told nothing of its role.',
    )
  } else if (tools.length > 0 && !tools.slice(0, 100).some(({ name }) => preamble.includes(name))) {
    yield styleNote(
      ['preamble'],
      'The preamble names no tool. Aomi advises mapping each job to an exact tool name.',
    )
  }
  const namespaces = file.namespaces ?? ['evm-core']
  const toolNames = tools.map(({ name }) => name)
  yield* checkHostFit(file, toolNames, isTextList(namespaces) ? namespaces : [])
  yield* checkSkills(file.skills, {
    name: textOf(file.name) ?? '',
    sdkMajor: Number.parseInt(textOf(file.sdk_version) ?? '', 10),
    toolNames,
  })
  if (isTextList(namespaces)) {
    const names = toolNames.filter(Boolean)
    const schemas = tools.flatMap(({ schema }) => schema ?? [])
    yield* checkPreamble(preamble ?? '', { names, namespaces }, schemas)
  } else {
    yield remark(
      'error',
      ['namespaces'],
      'namespaces must be a list of text, such as ["evm-core"].',
    )
  }
  const secrets = file.secrets ?? []
  if (!Array.isArray(secrets) || !secrets.every(slotName)) {
    yield remark('error', ['secrets'], 'secrets must be a list of slots, each with a name.')
  }
  if (Array.isArray(file.tools)) yield* checkTools(tools)
  else yield remark('error', ['tools'], 'tools must be set to a list.')
  for (const [index, { name, schema }] of tools.entries()) {
    if (!name) continue
    const path = ['tools', index, 'parameters_schema']
    if (schema) yield* checkProviderSchema(name, fieldsOf(parseJson(schema)), path)
    else yield remark('error', path, `${name} needs a JSON Schema as its parameters_schema.`)
  }
  yield* noteUnknownKeys(file, knownKeys, [])
}

/** Holds what a compiled plugin says of itself against Aomi's rules and guidance. */
export function readPluginManifest(file: Record<string, unknown>): Reading {
  const tools = Array.isArray(file.tools) ? file.tools.map(readTool) : []
  return {
    remarks: [...checkManifestFields(file, tools)],
    facts: {
      Name: textOf(file.name),
      Version: textOf(file.version),
      SDK: textOf(file.sdk_version),
      Namespaces: isTextList(file.namespaces) ? file.namespaces.join(', ') || 'None' : undefined,
      Secrets: Array.isArray(file.secrets)
        ? file.secrets.flatMap((slot) => slotName(slot) ?? []).join(', ')
        : undefined,
    },
    tools: tools.filter(({ name }) => name),
  }
}
