import type { Client } from 'viem'
import { messageOf } from '../../base/errors.ts'
import type { ChainSimulation } from '../../thread/chain-simulation.ts'
import type { Batch } from '../../thread/request.ts'
import { dataFeeOf } from './data-fee.ts'
import type { DryRun, DryRunContext, Hints, SimulatedStep } from './dry-run.ts'
import { readHead } from './read-head.ts'
import { isRefusal } from './rpc-failure.ts'
import { runAsAccount } from './run-as-account.ts'
import { runFirstCall } from './run-first-call.ts'
import { runInBlocks } from './run-in-blocks.ts'

/** Only a refusal leads to a weaker method. A passing fault must not lower the standard. */
function skipIfRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error
}

async function runBatch(context: DryRunContext): Promise<DryRun> {
  return (
    (await runInBlocks(context).catch(skipIfRefused)) ??
    (await runAsAccount(context).catch(skipIfRefused)) ??
    runFirstCall(context)
  )
}

function verdictOf(steps: SimulatedStep[]): ChainSimulation['verdict'] {
  if (steps.some(({ status }) => status === 'reverted')) return 'reverted'
  return steps.every(({ status }) => status === 'passed') ? 'passed' : 'unavailable'
}

/**
 * Runs a batch against the chain, with the best method that the RPC offers, and sends nothing.
 * It never rejects: a failure of the RPC is the verdict `unavailable`.
 */
export async function simulateOnChain(
  client: Client,
  batch: Batch,
  hints: Hints,
): Promise<ChainSimulation> {
  let funds: ChainSimulation['funds']
  try {
    const dataFee = dataFeeOf(client, {
      ...batch,
      calls: batch.calls.slice(0, hints.pricedSteps),
    }).catch(() => undefined)
    const { block, balance, gasPrice } = await readHead(client, batch.from, hints.notBefore)
    funds = { balance, gasCost: 0n }
    const run = await runBatch({ client, batch, hints, block, balance })
    const steps = batch.calls.map(
      (_, index): SimulatedStep =>
        run.steps[index] ?? { status: 'skipped', changes: [], grants: [] },
    )
    const gas = steps.reduce((total, { gasUsed = 0n }) => total + gasUsed, 0n)
    const extra = await dataFee
    const unpriced =
      extra === undefined &&
      "The fee leaves out any charge for the calls' data, which could not be read."
    const note = [run.note, unpriced].filter(Boolean).join(' ') || undefined
    funds = { balance, gasCost: gas * gasPrice + (extra ?? 0n) }
    return { ...run, verdict: verdictOf(steps), steps, note, funds }
  } catch (error) {
    const [reason] = messageOf(error).split('\n')
    const note = `The chain could not run the simulation. ${reason}`
    return { verdict: 'unavailable', approximate: false, steps: [], note, funds }
  }
}
