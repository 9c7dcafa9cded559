import { stringify } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { decodeFile } from '#core/base/decode-file.ts'
import { badInput, messageOf } from '#core/base/errors.ts'
import { timeSchema } from '#core/base/schemas.ts'
import { runSchema } from '#core/journeys/run.ts'
import { outcomeSchema } from '#core/thread/outcome.ts'
import { protocols } from '#core/thread/protocols.ts'
import { parseRecording } from '#core/thread/recording/recording.ts'
import { threadInfoSchema } from '#state/storage/database.ts'
import { backendUrlSchema, savedRunSchema, savedTextSchema } from '#state/storage/saved-schemas.ts'
import { settingsSchema } from '#state/storage/settings.ts'
import { storeVersion } from '#state/storage/store-version.ts'
import { draftsSchema } from '#state/threads/drafts.ts'

export const format = 'aomi-playground-data'
export const maxFileMegabytes = 250

const { theme, connections, abis, descriptors } = settingsSchema.shape
const { target, sessionId } = threadInfoSchema.shape

const headSchema = z.object({ format: z.literal(format), version: z.int().check(z.positive()) })

const dataFileSchema = z.extend(headSchema, {
  threads: z.array(
    z.extend(z.omit(threadInfoSchema, { ownerId: true, started: true, activity: true }), {
      backendUrl: backendUrlSchema,
      updatedAt: timeSchema,
      log: runSchema.shape.log,
    }),
  ),
  journal: z.array(
    z.extend(outcomeSchema, {
      origin: z.object({
        backendUrl: backendUrlSchema,
        protocol: z.enum(protocols),
        app: target,
        threadId: z.string(),
        fork: z.optional(z.boolean()),
        sessionId,
      }),
    }),
  ),
  journeys: z.array(savedTextSchema),
  runs: z.array(savedRunSchema),
  recordings: z.array(savedTextSchema),
  drafts: draftsSchema,
  settings: z.object({
    theme,
    connections: z.array(z.extend(connections.def.element, { url: backendUrlSchema })),
    abis,
    descriptors,
    /** A registry's URL stays behind: a file must not choose whose words a card shows. */
    descriptorRegistry: z.optional(z.literal('off')),
    chains: z.array(z.object({ id: z.number(), name: z.string(), symbol: z.string() })),
    watched: z.object({ address: z.optional(addressSchema), chainId: z.number() }),
  }),
})
export type DataFile = z.infer<typeof dataFileSchema>

const refusal = (message: string, hint: string, detail?: string) =>
  badInput(message, `Nothing was imported. ${hint}`, detail)

function parse(text: string): unknown {
  try {
    // Amounts are written as text, so the plain parser rounds nothing.
    return JSON.parse(text)
  } catch {
    throw refusal('This file is not JSON.', 'It may be cut short.')
  }
}

/** A recording travels as text, which the file's schema does not look into. */
function checkRecording({ name, text }: DataFile['recordings'][number]): void {
  try {
    parseRecording(text)
  } catch (error) {
    throw refusal(
      `The recording “${name.slice(0, 80)}” in this file cannot be played.`,
      'Remove it where the file came from, and export again.',
      messageOf(error),
    )
  }
}

export async function readDataFile(file: Blob): Promise<DataFile> {
  if (file.size > maxFileMegabytes * 1e6) {
    const hint = 'Delete some threads where it came from, and export again.'
    throw refusal(`This file is larger than ${maxFileMegabytes} MB.`, hint)
  }
  const json = parse(
    decodeFile(await file.arrayBuffer(), file instanceof File ? file.name : 'This file'),
  )
  const head = headSchema.safeParse(json).data
  if (!head) {
    throw refusal('This is not an export of stored data.', 'Choose a file that Export saved.')
  }
  if (head.version > storeVersion) {
    throw refusal('This file was saved by a newer playground.', 'Update the playground to use it.')
  }
  const { data, error } = dataFileSchema.safeParse(json)
  if (!data) {
    const place = z.core.toDotPath(error.issues[0]?.path ?? [])
    throw refusal(`This file is damaged at ${place}.`, 'Export it again.')
  }
  data.recordings.forEach(checkRecording)
  return data
}

/** Each `bigint` becomes decimal text, which no JSON tool rounds. */
export const writeDataFile = (data: DataFile) => stringify(data)
