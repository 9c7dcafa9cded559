import { decodeFunctionResult, encodeFunctionData, type Hex, hexToBytes, toHex } from 'viem'
import { decodeRevert } from '../revert-reason.ts'
import { batchRunnerAbi as abi, batchRunnerCode } from './batch-runner.ts'
import { type DryRun, type DryRunContext, unaffordableStep } from './dry-run.ts'
import { createGauges, witness } from './gauges.ts'
import { measureSteps } from './measure-steps.ts'
import { runFirstCall } from './run-first-call.ts'
import { watchlist } from './watchlist.ts'

/** What a transaction pays before it runs, and an inner call does not. */
function intrinsicGas(data: Hex): bigint {
  return hexToBytes(data).reduce((gas, byte) => gas + (byte === 0 ? 4n : 16n), 21_000n)
}

/**
 * The approximate simulation: one `eth_call`, with the batch runner as the account's code.
 * Gives nothing when the RPC ignores the override.
 */
export async function runAsAccount(context: DryRunContext): Promise<DryRun | undefined> {
  const { client, batch, hints, block } = context
  const { from, calls } = batch
  const gauges = createGauges(from, watchlist(batch, hints, []))
  const request = encodeFunctionData({ abi, functionName: 'run', args: [calls, gauges.probes] })
  const data = await client.request({
    method: 'eth_call',
    params: [
      { from, to: from, data: request },
      toHex(block.number),
      { [from]: { code: batchRunnerCode }, [witness.address]: { balance: toHex(witness.balance) } },
    ],
  })
  if (data === '0x') return undefined

  const [results, readings] = decodeFunctionResult({ abi, functionName: 'run', data })
  const measured = calls.map((call, index) => {
    const result = results[index]
    if (!result) throw new Error('The RPC left a call out of its answer.')
    const [before = [], after = []] = readings.slice(index)
    return { ...result, call, before, after, gasUsed: result.gasUsed + intrinsicGas(call.data) }
  })
  const failed = measured.find(({ ok }) => !ok)
  const passed = failed ? measured.slice(0, measured.indexOf(failed)) : measured
  const { steps, nativeFace } = measureSteps(gauges, passed)
  const note = 'This RPC shows no logs, so NFTs and tokens that the calls do not name are left out.'
  const run = { steps, note, nativeFace, approximate: true }
  if (!failed || steps.at(-1)?.returnedFalse) return run

  const unaffordable = unaffordableStep(
    failed.call,
    gauges.native(failed.before) ?? context.balance,
  )
  if (unaffordable) return { ...run, steps: [...steps, unaffordable] }
  // The revert may be the stand-in's own doing, so it counts only if the real account meets it too.
  if (passed.length === 0) return runFirstCall(context)
  const doubt = `Step ${passed.length + 1} failed in the approximate simulation (${decodeRevert(failed.data).reason}). That may be because it treats your account as a contract. The step is tried again before your wallet opens for it.`
  return { ...run, note: doubt }
}
