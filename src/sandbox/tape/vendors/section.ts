import * as z from 'zod/mini'

const paramsSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]))

/** A message has one of these, or no body. */
const body = {
  json: z.optional(z.unknown()),
  text: z.optional(z.string()),
  base64: z.optional(z.base64()),
}
const hasOneBody = z.refine<{ json?: unknown; text?: unknown; base64?: unknown }>(
  ({ json, text, base64 }) => [json, text, base64].filter((one) => one !== undefined).length < 2,
)

/** Its headers are left out, since that is where keys and their signatures go. */
const requestSchema = z.strictObject({
  method: z.string(),
  /** What follows the vendor's URL. */
  path: z.string(),
  query: z.optional(paramsSchema),
  form: z.optional(paramsSchema),
  ...body,
})

const responseSchema = z.strictObject({
  status: z.int().check(z.gte(200), z.lte(599)),
  headers: z.optional(
    z.record(
      z.string().check(z.regex(/^[\w-]+$/)),
      z.string().check(z.regex(/^[\t -~\x80-\xff]*$/)),
    ),
  ),
  ...body,
})

/** The connection is dropped. */
export const noAnswer = 'no answer'

const exchangeSchema = z.strictObject({
  /** A variable of the journey's `x_endpoints`. */
  endpoint: z.string(),
  askedAt: z.iso.datetime(),
  request: requestSchema.check(hasOneBody),
  response: z.union([responseSchema.check(hasOneBody), z.literal(noAnswer)]),
})

export const vendorsSchema = z.strictObject({
  /** The names of the keys that the App had. A replay fills each with a stand-in. */
  keys: z.array(z.string().check(z.regex(/^[^=\0]+$/))),
  exchanges: z.array(exchangeSchema),
})

export type Params = z.infer<typeof paramsSchema>
export type TapedRequest = z.infer<typeof requestSchema>
export type TapedResponse = z.infer<typeof responseSchema>
export type Exchange = z.infer<typeof exchangeSchema>
