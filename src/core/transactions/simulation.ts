import * as z from 'zod/mini'
import { digest } from '../digest.ts'
import { addressSchema, amountSchema } from '../schemas.ts'
import type { Batch } from './request.ts'
import { chainSimulationSchema, stepResultSchema } from './simulate/chain-simulation.ts'

const backendSimulationSchema = z.object({
  verdict: z.enum(['passed', 'reverted', 'unavailable']),
  steps: z.array(stepResultSchema),
  /** Why there is no verdict. */
  note: z.optional(z.string()),
  fee: z.optional(z.object({ recipient: addressSchema, amount: amountSchema })),
  /** The protocol leaves it to the client to pay the fee, as a transfer of its own. */
  isFeePayable: z.optional(z.boolean()),
})
export type BackendSimulation = z.infer<typeof backendSimulationSchema>

export const simulationSchema = z.object({
  /** The `batchFingerprint` of what was simulated. */
  fingerprint: z.string(),
  at: z.number(),
  backend: backendSimulationSchema,
  chain: chainSimulationSchema,
})
export type Simulation = z.infer<typeof simulationSchema>

export function batchFingerprint({ chainId, from, calls }: Batch): string {
  return digest([chainId, from, calls.map(({ to, value, data }) => [to, value, data])])
}

/** The first failure in a simulation of the steps from `start` on, as a sentence. */
export function revertOf({ chain, backend }: Simulation, start = 0): string | undefined {
  const { steps } = [chain, backend].find(({ verdict }) => verdict === 'reverted') ?? {}
  if (!steps) return undefined
  const index = steps.findIndex((step) => step.status === 'reverted')
  const isOneOfMany = start + steps.length > 1 && index >= 0
  const subject = isOneOfMany ? `Step ${start + index + 1}` : 'The transaction'
  const reason = steps[index]?.reason ?? 'no reason was given'
  const verb = chain.steps[index]?.returnedFalse ? 'fail' : 'revert'
  return `${subject} would ${verb}: ${reason.replace(/\.?$/, '.')}`
}

export function isConfirmed({ chain, backend }: Simulation): boolean {
  return chain.verdict === 'passed' || backend.verdict === 'passed'
}
