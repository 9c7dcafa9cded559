import { getAddress, isAddress } from 'viem'
import * as z from 'zod/mini'

export const addressSchema = z.pipe(
  z.string().check(z.refine((text) => isAddress(text, { strict: false }))),
  z.transform((text) => getAddress(text)),
)
