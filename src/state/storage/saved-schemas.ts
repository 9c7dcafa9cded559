import * as z from 'zod/mini'
import { timeSchema } from '#core/base/schemas.ts'
import { runSchema } from '#core/journeys/run.ts'

/** As the page itself writes one. Every view of a thread or a run takes that for granted. */
function isBackendUrl(text: string): boolean {
  if (!/^https?:/.test(text) || !URL.canParse(text)) return false
  const { origin, pathname } = new URL(text)
  return text === (origin + pathname).replace(/\/$/, '')
}
export const backendUrlSchema = z.string().check(z.refine(isBackendUrl))

/** A journey, or a recording that the user has opened. */
export const savedTextSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Exactly as it was written, comments and faults included. */
  text: z.string(),
  createdAt: timeSchema,
})

/** A run, with what it may be compared by. */
export const savedRunSchema = z.object({
  id: z.string(),
  journeyId: z.string(),
  textDigest: z.string(),
  backendUrl: backendUrlSchema,
  /** The App's name or id, as chosen. */
  app: z.string(),
  /** When Run was pressed, which a round's runs share. Files fix the name. */
  batchAt: timeSchema,
  wasStopped: z.boolean(),
  run: runSchema,
})
