import { parseEther } from 'viem'
import type { RequestStep } from './request.ts'
import type { Simulation } from './simulation.ts'

/** The most that Aomi's own clients will pay. */
export const serviceFeeCap = parseEther('0.05')

const handle = 'service-fee'

/** The backend does not know of this step. It is ours, and nothing is reported for it. */
export function isServiceFee(step: RequestStep): boolean {
  return step.handle === handle
}

/** The fee that a simulation quoted, as a request of its own, where the client is the one to pay it. */
export function serviceFeeStep(
  [paid]: RequestStep[],
  simulation: Simulation | undefined,
): RequestStep | undefined {
  const { fee, isFeePayable } = simulation?.backend ?? {}
  if (!fee || !isFeePayable || fee.amount > serviceFeeCap) return undefined
  if (paid?.payload.kind !== 'call' || isServiceFee(paid)) return undefined
  const id = `${paid.requestId}:fee`
  const { chainId, from } = paid.payload
  const payload = {
    kind: 'call',
    chainId,
    from,
    to: fee.recipient,
    value: fee.amount,
    data: '0x',
  } as const
  return { id, requestId: id, index: 0, count: 1, version: 1, handle, payload, state: 'open' }
}
