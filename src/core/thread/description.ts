import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { amountSchema } from '../base/schemas.ts'

const assetSchema = z.union([z.literal('native'), addressSchema])

/** Amounts and addresses stay data, so that they are worded from the chain's facts and can be judged. */
const partSchema = z.union([
  z.object({ text: z.string() }),
  z.object({ address: addressSchema }),
  /** Without an amount it follows the descriptor's own word for one, such as "All". */
  z.object({ asset: assetSchema, amount: z.optional(amountSchema) }),
])
export type Part = z.infer<typeof partSchema>

/** What an ERC-7730 descriptor says of one call or typed message. */
export const descriptionSchema = z.object({
  source: z.enum(['registry', 'other-registry', 'pasted']),
  /** Who the descriptor says it is from. */
  owner: z.optional(z.string()),
  intent: z.array(partSchema),
  fields: z.array(z.object({ label: z.string(), parts: z.array(partSchema) })),
})
export type Description = z.infer<typeof descriptionSchema>

/** By `subjectKey`. */
export type Descriptions = ReadonlyMap<string, Description>
