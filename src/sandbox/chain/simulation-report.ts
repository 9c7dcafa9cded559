import type { Call } from './chain.ts'
import type { Execution, Simulation } from './simulate-calls.ts'

/** Gas used is counted after refunds and before the share that each inner call holds back. */
export function gasLimitFor(execution: Execution | undefined) {
  const used = Number(execution?.gasUsed ?? 0n)
  if (execution?.status !== 'succeeded') return 500_000
  return used === 21_000 ? used : Math.ceil(used * 1.5) + 30_000
}

function executionReport({ status, returnData, gasUsed, logs, balances }: Execution) {
  const native = balances.find(({ asset }) => !asset.address)
  return {
    status:
      status === 'unaffordable'
        ? { kind: 'halted', reason: 'insufficient funds for the value' }
        : { kind: status },
    return_data: returnData,
    gas_used: Number(gasUsed),
    logs,
    native_balance: native ? { before: `${native.before}`, after: `${native.after}` } : null,
  }
}

/** A simulation as the host's tools and its simulate route both report it. */
export function simulationReport(
  chainId: number,
  calls: (Call & { label: string })[],
  { from, block, assumedBalance, executions }: Simulation,
) {
  return {
    contexts: [
      {
        chain_id: chainId,
        sender: from,
        block_number: Number(block.number),
        block_hash: block.hash,
        engine: 'anvil',
        rules: 'latest',
        balance_overrides:
          assumedBalance === undefined ? [] : [{ address: from, amount: `${assumedBalance}` }],
      },
    ],
    steps: calls.map(({ to, value, data, label }, index) => {
      const execution = executions[index]
      return {
        step: index + 1,
        chain_id: chainId,
        label,
        call: { to, value: `${value}`, data, gas_limit: gasLimitFor(execution) },
        execution: execution ? executionReport(execution) : null,
      }
    }),
  }
}
