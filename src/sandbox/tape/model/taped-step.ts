import * as z from 'zod/mini'
import { tryParseJson } from '#core/base/json.ts'
import type { ModelStep } from '#core/thread/model/model-step.ts'

/** Text of several lines is a list of them, so that a diff shows the line that changed. */
const linesSchema = z.union([z.string(), z.array(z.string())])
type Lines = z.infer<typeof linesSchema>

const toLines = (text: string): Lines => (text.includes('\n') ? text.split('\n') : text)
export const textOf = (lines: Lines = '') => [lines].flat().join('\n')

const given = z.unknown().check(z.refine((value) => value !== undefined))

/** The first four are left out where they are those of the step before. */
const stepSchema = z.strictObject({
  preamble: z.optional(linesSchema),
  /** The rest of the system prompt: active skills, and the wallet. */
  context: z.optional(linesSchema),
  tools: z.optional(
    z.array(z.strictObject({ name: z.string(), description: linesSchema, parameters: given })),
  ),
  /** By name alone, so that a new playground's wording leaves old tapes good. */
  hostTools: z.optional(z.array(z.string())),
  results: z.optional(z.array(z.strictObject({ tool: z.string(), result: given }))),
  /** The host's lines. One that ends in JSON is an object, whose one key is the words before that. */
  host: z.optional(z.array(given)),
  prompt: z.optional(linesSchema),
  reply: z.strictObject({
    text: z.optional(linesSchema),
    calls: z.optional(z.array(z.strictObject({ tool: z.string(), args: given }))),
  }),
})

export const tapedModelSchema = z.strictObject({
  name: z.string(),
  /** From `recordedAt` to its last reply. A clock may have been read at any time between. */
  seconds: z.number().check(z.nonnegative()),
  steps: z.array(stepSchema),
})

/** One question to the model, and its reply. */
export type TapedStep = z.infer<typeof stepSchema>
export type Setting = {
  [Key in 'preamble' | 'context' | 'tools' | 'hostTools']: NonNullable<TapedStep[Key]>
}
export type News = Pick<TapedStep, 'results' | 'host' | 'prompt'>
export type Answer = { text: string; calls: { name: string; args: string }[] }

/** A question as the agent has it. */
export type Asked = Pick<ModelStep, 'added'> & {
  system: string
  preamble: string
  tools: { name: string; description: string; parameters: unknown; isHosts?: boolean }[]
}

function jsonOrText(text: string): unknown {
  const value = tryParseJson(text)
  return value instanceof Object ? value : text
}

function hostLine(line: string): unknown {
  const starts = [...line.slice(0, 200).matchAll(/ [[{]/g)].map(({ index }) => index)
  for (const start of starts) {
    const value = tryParseJson(line.slice(start))
    if (value !== undefined) return { [line.slice(0, start)]: value }
  }
  return line
}

export function settingOf({ system, preamble, tools }: Asked): Setting {
  return {
    preamble: toLines(preamble),
    context: toLines(system.slice(preamble.length).trimStart()),
    tools: tools.flatMap(({ name, description, parameters, isHosts }) =>
      isHosts ? [] : { name, description: toLines(description), parameters },
    ),
    hostTools: tools.flatMap(({ name, isHosts }) => (isHosts ? name : [])),
  }
}

export function newsOf({ added }: Asked): News {
  const from = (sender: string) => added.filter((each) => each.from === sender)
  const results = from('tool').map(({ name = '', text }) => ({
    tool: name,
    result: jsonOrText(text),
  }))
  const host = from('host').flatMap(({ text }) =>
    text
      .replace(/^\[\[SYSTEM: |\n\]\]$/g, '')
      .split('\n')
      .filter(Boolean)
      .map(hostLine),
  )
  const prompts = from('user').map(({ text }) => text)
  return {
    ...(results.length > 0 && { results }),
    ...(host.length > 0 && { host }),
    ...(prompts.length > 0 && { prompt: toLines(prompts.join('\n')) }),
  }
}

export const replyOf = ({ text, calls }: Answer): TapedStep['reply'] => ({
  ...(text && { text: toLines(text) }),
  ...(calls.length > 0 && {
    calls: calls.map(({ name, args }) => ({ tool: name, args: jsonOrText(args) })),
  }),
})
