import { decodeFunctionResult, encodeFunctionData, type Hex, hexToBytes, toHex } from 'viem'
import { revertReason } from '../revert-reason.ts'
import { batchRunnerAbi as abi, batchRunnerCode } from './batch-runner.ts'
import { createGauges } from './gauges.ts'
import { measureSteps } from './measure-steps.ts'
import { type Run, type RunContext, revertedStep, unaffordableStep } from './run.ts'
import { watchlist } from './watchlist.ts'

/** What a transaction pays before it runs, and an inner call does not. */
function intrinsicGas(data: Hex): bigint {
  return hexToBytes(data).reduce((gas, byte) => gas + (byte === 0 ? 4n : 16n), 21_000n)
}

/**
 * The approximate simulation: one `eth_call`, with the batch runner as the account's code.
 * Gives nothing when the RPC ignores the override.
 */
export async function runAsAccount(context: RunContext): Promise<Run | undefined> {
  const { client, batch, hints, block } = context
  const { from, calls } = batch
  const gauges = createGauges(from, watchlist(batch, hints, []))
  const request = encodeFunctionData({ abi, functionName: 'run', args: [calls, gauges.probes] })
  const data = await client.request({
    method: 'eth_call',
    params: [
      { from, to: from, data: request },
      toHex(block.number),
      { [from]: { code: batchRunnerCode } },
    ],
  })
  if (data === '0x') return undefined

  const [results, readings] = decodeFunctionResult({ abi, functionName: 'run', data })
  const outcomes = calls.map((call, index) => {
    const result = results[index]
    if (!result) throw new Error('The RPC left a call out of its answer.')
    return { ...result, call, gasUsed: result.gasUsed + intrinsicGas(call.data) }
  })
  const failed = outcomes.find(({ ok }) => !ok)
  const passed = failed ? outcomes.slice(0, outcomes.indexOf(failed)) : outcomes
  const { steps } = measureSteps(gauges, passed, readings)
  if (failed) {
    const balance = gauges.native(readings[passed.length] ?? []) ?? context.balance
    const reverted = revertedStep(revertReason(failed.data), failed.gasUsed)
    steps.push(unaffordableStep(failed.call, balance) ?? reverted)
  }
  const note = 'This RPC shows no logs, so NFTs and tokens that the calls do not name are left out.'
  return { steps, note, approximate: true }
}
