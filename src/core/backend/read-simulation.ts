import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { amountSchema, hexSchema, lenient, maybe } from '../base/schemas.ts'
import { decodeRevert } from '../evm/revert-reason.ts'
import type { StepResult } from '../thread/chain-simulation.ts'
import type { Batch } from '../thread/request.ts'
import type { BackendSimulation } from '../thread/simulation.ts'

const feeSchema = lenient(z.object({ recipient: addressSchema, amount_wei: amountSchema }))

const executionSchema = lenient(
  z.object({
    status: z.object({ kind: z.string(), reason: lenient(z.string()) }),
    return_data: lenient(hexSchema),
    gas_used: lenient(amountSchema),
  }),
)

// The newest backends describe a step in `result`, earlier ones in `execution`, and the oldest in
// `success` and its neighbours.
export const simulatedStepSchema = z.object({
  result: executionSchema,
  execution: executionSchema,
  success: lenient(z.boolean()),
  revert_reason: lenient(z.string()),
  gas_used: lenient(amountSchema),
})

const passedByKind = new Map([
  ['succeeded', true],
  ['reverted', false],
  ['failed', false],
  ['halted', false],
])

export const simulationAnswerSchema = z.object({
  result: z.object({
    steps: z.array(simulatedStepSchema),
    batch_success: maybe(z.boolean()),
    stateful: lenient(z.boolean()),
    contexts: lenient(z.array(z.object({ balance_overrides: lenient(z.array(z.unknown())) }))),
    fee: feeSchema,
  }),
  fee: feeSchema,
})

export function simulationRequest({ chainId, from, calls }: Batch) {
  return {
    from,
    chain_id: chainId,
    transactions: calls.map(({ to, value, data }, index) => ({
      to,
      value: value.toString(),
      data,
      label: `Step ${index + 1}`,
      chain_id: chainId,
    })),
  }
}

/** A step in a shape that we cannot read counts as skipped: it is not known to have passed or failed. */
export function readStep(step: z.infer<typeof simulatedStepSchema> | undefined): StepResult {
  const { result, execution = result, success, revert_reason, gas_used } = step ?? {}
  const passed = execution ? passedByKind.get(execution.status.kind) : success
  const gasUsed = execution?.gas_used ?? gas_used
  if (passed === undefined) return { status: 'skipped' }
  if (passed) return { status: 'passed', gasUsed }
  const decoded = decodeRevert(execution?.return_data ?? '0x')
  const reason = revert_reason ?? execution?.status.reason ?? decoded.reason
  return { status: 'reverted', gasUsed, reason, cause: decoded.cause }
}

export function readSimulation(
  { result, fee = result.fee }: z.infer<typeof simulationAnswerSchema>,
  batch: Batch,
): BackendSimulation {
  const steps = batch.calls.map((_, index) => readStep(result.steps[index]))
  const found = {
    steps,
    fee: fee?.amount_wei ? { recipient: fee.recipient, amount: fee.amount_wei } : undefined,
  }
  const unavailable = (note: string) => ({ ...found, verdict: 'unavailable' as const, note })
  const revertedAt = steps.findIndex((step) => step.status === 'reverted')

  if (revertedAt > 0 && result.stateful === false) {
    return unavailable('The backend ran the steps apart, so a later one may have failed wrongly.')
  }
  if (revertedAt >= 0 || result.batch_success === false) return { ...found, verdict: 'reverted' }
  if (steps.some((step) => step.status === 'skipped')) {
    return unavailable('The backend did not run every step.')
  }
  if (result.contexts?.some((context) => context.balance_overrides?.length)) {
    return unavailable('The backend passed it only by giving the account a made-up balance.')
  }
  return { ...found, verdict: 'passed' }
}
