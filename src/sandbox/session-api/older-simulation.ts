import { formatEther } from 'viem'
import { failureReason } from '../chain/simulate-calls.ts'
import type { simulationReport } from '../chain/simulation-report.ts'

export type Report = ReturnType<typeof simulationReport>

function olderStep({ step, label, call, execution }: Report['steps'][number]) {
  if (!execution) return []
  const { status, return_data, gas_used } = execution
  const success = status.kind === 'succeeded'
  const reason = failureReason({
    status: status.kind === 'halted' ? 'unaffordable' : 'reverted',
    returnData: return_data,
    gasUsed: BigInt(gas_used),
    logs: [],
    balances: [],
  })
  const { to, value, data } = call
  return {
    step,
    label,
    success,
    result: success ? return_data : null,
    revert_reason: success ? null : reason,
    gas_used,
    tx: { to, value_wei: value, value_eth: formatEther(BigInt(value)), data },
  }
}

/** The older shape has no logs or balances. The steps after a failure are left out. */
export function olderSimulation(report: Report) {
  const steps = report.steps.flatMap(olderStep)
  return {
    batch_success: steps.every(({ success }) => success),
    stateful: true,
    from: report.contexts[0]?.sender,
    network: 'sandbox',
    total_gas: steps.reduce((sum, { gas_used }) => sum + gas_used, 0),
    steps,
  }
}
