import * as z from 'zod/mini'

/** The `kind` of every tape. The rest of the format is the sandbox's. */
export const tapeKind = 'aomi-playground-tape'

/** One way in which a tape no longer fits. In `difference`, `-` is the tape and `+` is this run. */
export const misfitSchema = z.object({ what: z.string(), difference: z.optional(z.string()) })
export type Misfit = z.infer<typeof misfitSchema>
