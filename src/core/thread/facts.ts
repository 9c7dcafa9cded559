import type { Address } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'

export const contractFactsSchema = z.object({
  /** `delegated` is a person's account that borrows code (EIP-7702). */
  code: z.enum(['none', 'delegated', 'contract']),
  symbol: z.optional(z.string()),
  decimals: z.optional(z.number()),
  isNft: z.optional(z.boolean()),
  /** The underlying token of an ERC-4626 vault. */
  asset: z.optional(addressSchema),
  /** Set only where we recognise the contract by its code. A contract's own name proves nothing. */
  name: z.optional(z.string()),
})
export type ContractFacts = z.infer<typeof contractFactsSchema>

/** What the chain has said of the addresses on one chain. An address is absent if it was not read. */
export type Facts = Readonly<Record<Address, ContractFacts | undefined>>
