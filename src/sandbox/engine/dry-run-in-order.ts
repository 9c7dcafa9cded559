import type { Address } from 'viem'
import { mostRequestsAhead } from '#core/thread/simulation.ts'
import type { Chain } from '../chain/chain.ts'
import { blockingReason, type DryRun, dryRunCalls } from '../chain/dry-run-calls.ts'
import type { StagedCall, Step } from './batch-request.ts'
import type { Thread } from './thread.ts'

/**
 * Dry-runs calls as the chain stands. If they fail there, as a swap does whose approval is still
 * with the wallet, they are tried behind the fewest open requests that let them pass: `after`.
 */
export async function dryRunInOrder(
  { chain, thread }: { chain: Chain; thread: Thread },
  from: Address,
  calls: StagedCall[],
): Promise<{ dryRun: DryRun; after: Step[] }> {
  const open = thread.batches
    .filter(({ dryRun }) => dryRun.simulation.from === from && !blockingReason(dryRun))
    .map(({ steps }) => steps.filter(({ outcome }) => !outcome))
    .filter((steps) => steps.length > 0)
    .slice(-mostRequestsAhead)
  const alone = await dryRunCalls(chain, from, calls)
  let best = { dryRun: alone, after: [] as Step[] }
  for (let count = 1; best.dryRun.failure && count <= open.length; count++) {
    const after = open.slice(-count).flat()
    const dryRun = await dryRunCalls(chain, from, calls, { after: after.map(({ call }) => call) })
    if (dryRun.simulation.executions.length > 0 && !dryRun.failure) best = { dryRun, after }
  }
  return best
}
