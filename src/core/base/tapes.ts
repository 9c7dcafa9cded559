import * as z from 'zod/mini'

/** The `kind` of every tape. The rest of the format is the sandbox's. */
export const tapeKind = 'aomi-playground-tape'

/** One way in which a tape no longer fits. In `difference`, `-` is the tape and `+` is this run. */
export const misfitSchema = z.object({ what: z.string(), difference: z.optional(z.string()) })
export type Misfit = z.infer<typeof misfitSchema>

export const tapeNameOf = (journey: string) => `${journey.replace(/\.json$/i, '')}.tape.json`
export const isTapeName = (name: string) => /\.tape\.json$/i.test(name)

/** Not by parsing, since a tape may be broken, or far larger than any journey. */
export const isTapeText = (text: string) => new RegExp(`"kind"\\s*:\\s*"${tapeKind}"`).test(text)
