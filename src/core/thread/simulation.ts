import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { digest } from '../base/digest.ts'
import { amountSchema } from '../base/schemas.ts'
import { chainSimulationSchema, type StepResult, stepResultSchema } from './chain-simulation.ts'
import type { Batch } from './request.ts'
import { causeNamedIn } from './revert-cause.ts'

const backendSimulationSchema = z.object({
  verdict: z.enum(['passed', 'reverted', 'unavailable']),
  steps: z.array(stepResultSchema),
  /** There is no verdict because nobody asked for one, which says nothing of the backend. */
  unasked: z.optional(z.boolean()),
  /** Why there is no verdict. */
  note: z.optional(z.string()),
  fee: z.optional(z.object({ recipient: addressSchema, amount: amountSchema })),
  /** The protocol leaves it to the client to pay the fee, as a transfer of its own. */
  isFeePayable: z.optional(z.boolean()),
})
export type BackendSimulation = z.infer<typeof backendSimulationSchema>

export const unaskedBackend: BackendSimulation = {
  verdict: 'unavailable',
  steps: [],
  unasked: true,
}

/** What came of the backend's simulation, in a word or two. */
export function backendVerdictOf({ backend }: Simulation): string {
  return backend.unasked ? 'not asked for' : backend.verdict
}

export const simulationSchema = z.object({
  /** The `batchFingerprint` of what was simulated. */
  fingerprint: z.string(),
  at: z.number(),
  /** The keys of the open cards that were taken to land first, since it fails without them. */
  after: z.optional(z.array(z.string())),
  backend: backendSimulationSchema,
  chain: chainSimulationSchema,
})
export type Simulation = z.infer<typeof simulationSchema>

/** How many open requests a failing batch is tried behind. Each costs another simulation. */
export const mostRequestsAhead = 3

/** The part of a passed simulation that lies past its first `count` calls. */
export function withoutFirst({ backend, chain }: Simulation, count: number) {
  const gasOf = (steps: StepResult[]) => steps.reduce((sum, { gasUsed = 0n }) => sum + gasUsed, 0n)
  const steps = chain.steps.slice(count)
  const funds = chain.funds && {
    ...chain.funds,
    gasCost: (chain.funds.gasCost * gasOf(steps)) / (gasOf(chain.steps) || 1n),
  }
  return {
    backend: { ...backend, steps: backend.steps.slice(count) },
    chain: { ...chain, steps, funds },
  }
}

export function batchFingerprint({ chainId, from, calls }: Batch): string {
  return digest([chainId, from, calls.map(({ to, value, data }) => [to, value, data])])
}

/** The first failure in a simulation of the steps from `start` on. */
export function firstRevert({ chain, backend }: Simulation, start = 0) {
  const { steps } = [chain, backend].find(({ verdict }) => verdict === 'reverted') ?? {}
  if (!steps) return undefined
  const index = steps.findIndex((step) => step.status === 'reverted')
  const isOneOfMany = start + steps.length > 1 && index >= 0
  const subject = isOneOfMany ? `Step ${start + index + 1}` : 'The transaction'
  const { reason = 'no reason was given', cause = causeNamedIn(reason) } = steps[index] ?? {}
  const verb = chain.steps[index]?.returnedFalse ? 'fail' : 'revert'
  return { title: `${subject} would ${verb}`, reason: reason.replace(/\.?$/, '.'), cause }
}

/** That failure as a sentence. */
export function revertOf(simulation: Simulation, start = 0): string | undefined {
  const revert = firstRevert(simulation, start)
  return revert && `${revert.title}: ${revert.reason}`
}

export function isConfirmed({ chain, backend }: Simulation): boolean {
  return chain.verdict === 'passed' || backend.verdict === 'passed'
}
