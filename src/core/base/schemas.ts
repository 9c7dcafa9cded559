import { type Hex, maxUint256 } from 'viem'
import * as z from 'zod/mini'

/** Absent and `null` mean the same on Aomi's wire. Both come out as `undefined`. */
export function maybe<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.optional(
    z.pipe(
      z.nullable(schema),
      z.transform((value) => value ?? undefined),
    ),
  )
}

/** For a decorative field: a value of the wrong shape is dropped and the rest still reads. */
export function lenient<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.optional(z.catch(z.optional(schema), undefined))
}

export const hexSchema = z.pipe(
  z.string().check(z.refine((text) => text.length % 2 === 0 && /^0x[0-9a-f]*$/i.test(text))),
  z.transform((text) => text.toLowerCase() as Hex),
)

export const hashSchema = hexSchema.check(z.refine((hex) => hex.length === 66))

/** A whole number of base units. A fraction or an exponent is refused, never rounded. */
export const amountSchema = z
  .pipe(
    z.union([
      z.bigint(),
      z.int(),
      z.string().check(z.regex(/^(\d{1,78}|0[xX][0-9a-fA-F]{1,64})$/)),
    ]),
    z.transform((amount) => BigInt(amount)),
  )
  .check(z.refine((amount) => amount >= 0n && amount <= maxUint256))

export const chainIdSchema = z
  .pipe(
    amountSchema,
    z.transform((id) => Number(id)),
  )
  .check(z.refine((id) => id > 0 && Number.isSafeInteger(id), 'Expected a chain id'))

/** An identifier that one backend sends as a number and another as a string. */
export const idSchema = z.pipe(
  z.union([z.string(), z.int()]),
  z.transform((id) => String(id)),
)

/** A `Date` holds no other. */
export const timeSchema = z.number().check(z.gte(0), z.lte(8e15))
