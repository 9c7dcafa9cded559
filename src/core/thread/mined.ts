import * as z from 'zod/mini'
import { amountSchema } from '../base/schemas.ts'
import { chainSimulationSchema } from './chain-simulation.ts'

const { changes, grants } = chainSimulationSchema.shape.steps.def.element.shape

/** What a receipt shows of one account's send. */
export const minedSchema = z.object({
  block: z.number(),
  /** How it reached the chain. Only a `direct` one has the account's nonce and the call's bytes. */
  via: z.enum(['direct', 'user-operation', 'delegation', 'safe', 'unknown']),
  /** What the account paid in the native coin. Zero when another paid, absent when not known. */
  fee: z.optional(amountSchema),
  changes,
  grants,
  /** What the changes may leave out. */
  note: z.optional(z.string()),
})
export type Mined = z.infer<typeof minedSchema>

/** Whether a receipt shows that nothing but the fee left the account. */
export function paidNothing(mined: Mined | undefined): boolean {
  return !!mined && !mined.note && mined.changes.every(({ direction }) => direction === 'in')
}
