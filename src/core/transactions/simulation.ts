import * as z from 'zod/mini'
import { digest } from '../digest.ts'
import { addressSchema, amountSchema } from '../schemas.ts'
import type { Batch } from './request.ts'

const stepResultSchema = z.object({
  status: z.enum(['passed', 'reverted', 'skipped']),
  gasUsed: z.optional(amountSchema),
  reason: z.optional(z.string()),
})
export type StepResult = z.infer<typeof stepResultSchema>

const backendSimulationSchema = z.object({
  verdict: z.enum(['passed', 'reverted', 'unavailable']),
  steps: z.array(stepResultSchema),
  /** Why there is no verdict. */
  note: z.optional(z.string()),
  fee: z.optional(z.object({ recipient: addressSchema, amount: amountSchema })),
})
export type BackendSimulation = z.infer<typeof backendSimulationSchema>

export const simulationSchema = z.object({
  /** The `batchFingerprint` of what was simulated. */
  fingerprint: z.string(),
  at: z.number(),
  backend: backendSimulationSchema,
})
export type Simulation = z.infer<typeof simulationSchema>

export function batchFingerprint({ chainId, from, calls }: Batch): string {
  return digest([chainId, from, calls.map(({ to, value, data }) => [to, value, data])])
}

/** The first failure in a simulation, as a sentence. */
export function revertOf({ backend }: Simulation): string | undefined {
  if (backend.verdict !== 'reverted') return undefined
  const index = backend.steps.findIndex((step) => step.status === 'reverted')
  const subject = backend.steps.length > 1 && index >= 0 ? `Step ${index + 1}` : 'The transaction'
  return `${subject} would revert: ${backend.steps[index]?.reason ?? 'no reason was given'}`
}
