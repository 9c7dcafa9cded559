import type { Address } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { amountSchema } from '../base/schemas.ts'
import { revertCauseSchema } from './revert-cause.ts'

export const stepResultSchema = z.object({
  status: z.enum(['passed', 'reverted', 'skipped']),
  gasUsed: z.optional(amountSchema),
  reason: z.optional(z.string()),
  /** Decoded from the return data, where there was any. */
  cause: z.optional(revertCauseSchema),
})
export type StepResult = z.infer<typeof stepResultSchema>

export type Asset = Address | 'native'

/** A change in what the sending account holds. Gas is left out. */
const balanceChangeSchema = z.object({
  asset: z.union([z.literal('native'), addressSchema]),
  /** Set for an ERC-721 or ERC-1155 token. */
  tokenId: z.optional(amountSchema),
  direction: z.enum(['in', 'out']),
  amount: amountSchema,
})
export type BalanceChange = z.infer<typeof balanceChangeSchema>

/** Leave to move the account's tokens, granted by a step. Revocations are left out. */
const grantSchema = z.object({
  token: addressSchema,
  spender: addressSchema,
  /** `allowance` is an ERC-20 amount, `token` one NFT, and `operator` a whole collection. */
  kind: z.enum(['allowance', 'token', 'operator']),
  /** The allowance right after the step, or the NFT's id. */
  amount: z.optional(amountSchema),
  /** The allowance that is left when the whole batch has run. */
  remaining: z.optional(amountSchema),
})
export type Grant = z.infer<typeof grantSchema>

export const chainSimulationSchema = z.object({
  verdict: z.enum(['passed', 'reverted', 'unavailable']),
  /** It came from the fallback, which sees no logs, gives rough gas, and gives the account code. */
  approximate: z.boolean(),
  /** One for each call, or none when nothing could be run. */
  steps: z.array(
    z.extend(stepResultSchema, {
      /** It failed the way that some tokens do: it would be mined, answer `false` and do nothing. */
      returnedFalse: z.optional(z.boolean()),
      changes: z.array(balanceChangeSchema),
      grants: z.array(grantSchema),
    }),
  ),
  /** Why there is no verdict, or what was left out. */
  note: z.optional(z.string()),
  /** A token that is the native coin under another name, whose changes are given as the coin's. */
  nativeFace: z.optional(z.object({ token: addressSchema, scale: amountSchema })),
  /** The account's native balance, and the batch's fee at present prices, with any data fee. */
  funds: z.optional(z.object({ balance: amountSchema, gasCost: amountSchema })),
})
export type ChainSimulation = z.infer<typeof chainSimulationSchema>

export function signedAmount({ direction, amount }: Pick<BalanceChange, 'direction' | 'amount'>) {
  return direction === 'in' ? amount : -amount
}

/** The sum of some steps' changes, with what goes out first. */
export function netChanges(steps: readonly { changes: BalanceChange[] }[]): BalanceChange[] {
  const totals = new Map<string, { change: BalanceChange; total: bigint }>()
  for (const change of steps.flatMap((step) => step.changes)) {
    const key = `${change.asset} ${change.tokenId}`
    totals.set(key, { change, total: (totals.get(key)?.total ?? 0n) + signedAmount(change) })
  }
  return [...totals.values()]
    .filter(({ total }) => total !== 0n)
    .map(
      ({ change, total }): BalanceChange => ({
        ...change,
        direction: total > 0n ? 'in' : 'out',
        amount: total > 0n ? total : -total,
      }),
    )
    .sort((a, b) => b.direction.localeCompare(a.direction))
}
