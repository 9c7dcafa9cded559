import * as z from 'zod/mini'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { localInterfaces } from '#core/manifests/check-host-fit.ts'
import { skillTokens } from '#core/manifests/skill-tokens.ts'
import type { Manifest } from './plugin.ts'

const name = z.string().check(z.minLength(1))
const names = z.nullish(z.array(z.string()))
const manifestSchema = z.object({
  name,
  version: z.string(),
  sdk_version: z.string(),
  preamble: z.string(),
  tools: z.array(
    z.object({
      name,
      description: z.string(),
      // JSON Schema's `true` takes anything.
      parameters_schema: z.union([z.record(z.string(), z.unknown()), z.literal(true)]),
    }),
  ),
  namespaces: names,
  required_interfaces: names,
  evm_execution: z.nullish(z.string()),
  secrets: z.nullish(z.array(z.object({ name, description: z.string(), required: z.boolean() }))),
  skills: z.nullish(
    z.array(
      z.object({
        id: name,
        description: z.optional(z.string()),
        injected_tools: names,
        sections: z.array(z.object({ name: z.string(), content: z.string() })),
      }),
    ),
  ),
})

function refuseUnrunnable(manifest: z.infer<typeof manifestSchema>) {
  const lacking =
    manifest.required_interfaces?.filter((each) => !localInterfaces.includes(each)) ?? []
  if (manifest.evm_execution) lacking.push(`evm_execution = ${manifest.evm_execution}`)
  if (lacking.length > 0) {
    const message = `${manifest.name} needs ${lacking.join(' and ')}, which the sandbox lacks.`
    throw new PlaygroundError('unsupported', message, {
      hint: 'Take that out of dyn_aomi_app! to try the rest here, or deploy the App and use --backend-url.',
    })
  }
  const toolNames = new Set<string>()
  for (const tool of manifest.tools) {
    if (toolNames.has(tool.name)) throw unreadable(`Two tools are named ${tool.name}.`)
    toolNames.add(tool.name)
  }
}

/** Reads what a plugin says of itself. One that cannot run here is refused, unless it is only to be checked. */
export function readManifest(text: string | null, isOnlyChecked = false): Manifest {
  if (text === null) throw unreadable('The plugin returned a null pointer.')
  const manifest = parse(text)
  if (!isOnlyChecked) refuseUnrunnable(manifest)

  return {
    name: manifest.name,
    version: manifest.version,
    sdkVersion: manifest.sdk_version,
    preamble: manifest.preamble,
    tools: manifest.tools.map(({ name, description, parameters_schema: schema }) => ({
      name,
      description,
      parameters: schema === true ? { type: 'object' } : schema,
    })),
    namespaces: manifest.namespaces ?? ['evm-core'],
    secrets: manifest.secrets ?? [],
    skills: (manifest.skills ?? []).map((skill) => ({
      id: skill.id,
      description: skill.description ?? '',
      tools: skill.injected_tools ?? [],
      text: skill.sections
        .map(({ name, content }) => `### ${name}\n${content.trim()}`)
        .join('\n\n'),
      tokens: skillTokens(skill.sections),
    })),
    text,
  }
}

function parse(text: string) {
  try {
    return manifestSchema.parse(JSON.parse(text))
  } catch (error) {
    if (!(error instanceof z.core.$ZodError)) throw unreadable('It is not JSON.', messageOf(error))
    const path = z.core.toDotPath(error.issues[0]?.path ?? [])
    throw unreadable(path ? `Its ${path} is missing or malformed.` : 'It is not an object.')
  }
}

function unreadable(reason: string, detail?: string) {
  return new PlaygroundError('bad-input', `The plugin's manifest cannot be used. ${reason}`, {
    hint: "Check the App's dyn_aomi_app! declaration, and its tools' names and arguments.",
    detail,
  })
}
