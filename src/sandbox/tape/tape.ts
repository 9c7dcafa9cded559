import * as z from 'zod/mini'
import { fieldsOf } from '#core/base/fields-of.ts'
import { shorten } from '#core/base/format.ts'
import { parseJson, stringifyJson } from '#core/base/json.ts'
import { tapeKind } from '#core/base/tapes.ts'
import { parseLocatedJson } from '#core/manifests/parse-located-json.ts'
import { tapedModelSchema } from './model/taped-step.ts'
import { sourcesSchema } from './source-schema.ts'
import { vendorsSchema } from './vendors/section.ts'

const version = 1

const tapeSchema = z.strictObject({
  kind: z.literal(tapeKind),
  version: z.literal(version),
  recordedAt: z.iso.datetime({ offset: true }),
  model: z.optional(tapedModelSchema),

  vendors: z.optional(vendorsSchema),

  sources: z.optional(sourcesSchema),
})

/** What one run was given from outside, with a section for each thing out there. */
export type Tape = z.infer<typeof tapeSchema>

export const blankTape = (): Tape => ({
  kind: tapeKind,
  version,
  recordedAt: new Date().toISOString(),
})

/** Throws a sentence that says what is wrong with it. */
export function parseTape(text: string): Tape {
  let value: unknown
  try {
    value = parseJson(text)
  } catch {
    const read = parseLocatedJson(text)
    const line = 'fault' in read && read.fault.line
    throw new Error(`The tape is not JSON${line ? `, at line ${line}` : ''}.`)
  }
  const head = fieldsOf(value)
  if (head.kind !== tapeKind) throw new Error(`The file is no tape: its "kind" is not ${tapeKind}.`)
  if (typeof head.version === 'number' && head.version > version) {
    throw new Error(
      `The tape is version ${head.version}, from a newer playground. This one reads version ${version}.`,
    )
  }
  const parsed = tapeSchema.safeParse(value)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues
    .slice(0, 5)
    .map((issue) =>
      issue.code === 'unrecognized_keys'
        ? `${[...issue.path, issue.keys[0]].join('.')} is unknown`
        : `${issue.path.join('.')} is missing or invalid`,
    )
  throw new Error(`The tape cannot be read: ${shorten(faults.join(', '), 500)}.`)
}

/** The sections are always in the schema's order, whichever was filled first. */
export const writeTape = (tape: Tape) => `${stringifyJson(tapeSchema.parse(tape), 2)}\n`
