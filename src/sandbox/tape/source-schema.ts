import * as z from 'zod/mini'

const quantity = z.string().check(z.regex(/^0x[0-9a-f]{1,64}$/i))

/** An account that is listed was read whole, so what is left out of it is zero. A slot that is left out was not read. */
const accountSchema = z.strictObject({
  balance: z.optional(quantity),
  nonce: z.optional(quantity),
  code: z.optional(z.string().check(z.regex(/^0x([0-9a-f]{2})*$/i))),
  storage: z.optional(z.record(quantity, quantity)),
})
export type TapedAccount = z.infer<typeof accountSchema>

export const blockSchema = z.catchall(z.object({ number: quantity, timestamp: quantity }), z.json())

const sourceSchema = z.strictObject({
  /** The header of the block that was forked. The chain's clock starts at its time. */
  block: blockSchema,
  accounts: z.record(z.string().check(z.regex(/^0x[0-9a-f]{40}$/i)), accountSchema),
  /** Any other answer, by method and parameters. */
  reads: z.record(
    z.string(),
    z.union([z.strictObject({ refused: z.int() }), z.strictObject({ result: z.json() })]),
  ),
})
export type TapedSource = z.infer<typeof sourceSchema>

/** What each fork read from its source, by chain id. */
export const sourcesSchema = z.record(z.string().check(z.regex(/^[1-9]\d*$/)), sourceSchema)
