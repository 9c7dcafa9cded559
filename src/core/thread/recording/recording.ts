import * as z from 'zod/mini'
import { badInput } from '#core/base/errors.ts'
import { timeSchema } from '../../base/schemas.ts'
import { threadEventSchema } from '../events.ts'
import { protocols } from '../protocols.ts'
import { abiFunctionSchema } from './abi-function.ts'

export const recordingFormat = 'aomi-playground-recording'
/** Raising it needs a migration in `parseRecording`, and a fixture of the version before. */
export const recordingVersion = 2
const maxRecordingBytes = 50_000_000

const recordingSchema = z.object({
  format: z.literal(recordingFormat),
  /** Version 2 adds only optional fields, so version 1 reads as it is. */
  version: z.literal([1, recordingVersion]),
  title: z.string(),
  app: z.string(),
  protocol: z.enum(protocols),
  recordedAt: timeSchema,
  /** What to call chains that the viewer's playground does not know. */
  chains: z.array(
    z.object({
      id: z.number(),
      name: z.string(),
      symbol: z.string(),
      fork: z.optional(z.boolean()),
      /** By contract, the functions that its author's cards read with a pasted ABI. */
      abis: z.optional(z.record(z.string(), z.array(abiFunctionSchema))),
    }),
  ),
  /** The thread's log. `ms` counts from its first event. */
  frames: z.array(z.object({ ms: timeSchema, events: z.array(threadEventSchema) })),
})
export type Recording = z.infer<typeof recordingSchema>

const headerSchema = z.object({ format: z.literal(recordingFormat), version: z.number() })

export function checkRecordingSize(bytes: number): void {
  if (bytes <= maxRecordingBytes) return
  throw badInput(
    'A recording can be at most 50 MB.',
    'Record a shorter thread, or one with smaller tool results.',
  )
}

/** Amounts are written in quotes, so that no JSON tool rounds them. */
export function stringifyRecording(recording: Recording): string {
  const quote = (_key: string, value: unknown) => (typeof value === 'bigint' ? `${value}` : value)
  const { frames, ...header } = recording
  const lines = frames.map((frame) => `    ${JSON.stringify(frame, quote)}`).join(',\n')
  const text = `${JSON.stringify(header, null, 2).slice(0, -2)},\n  "frames": [\n${lines}\n  ]\n}\n`
  checkRecordingSize(new Blob([text]).size)
  return text
}

export function parseRecording(text: string): Recording {
  checkRecordingSize(text.length)
  const hint = 'Use a file that the playground saved, under Share.'
  let data: unknown
  try {
    data = JSON.parse(text.trimStart())
  } catch (error) {
    throw badInput(
      'This is not a recording: it is not valid JSON, or it was cut short.',
      hint,
      `${error}`.slice(0, 200),
    )
  }
  const header = headerSchema.safeParse(data).data
  if (!header) throw badInput('This is JSON, but not a recording.', hint)
  if (header.version > recordingVersion) {
    throw badInput(
      'This recording was made by a newer playground.',
      'Update the playground to play it.',
    )
  }
  const parsed = recordingSchema.safeParse(data)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  throw badInput('This recording is damaged.', hint, `${issue?.path.join('.')}: ${issue?.message}`)
}
