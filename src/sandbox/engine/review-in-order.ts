import type { Address } from 'viem'
import { mostRequestsAhead } from '#core/thread/simulation.ts'
import type { Chain } from '../chain/chain.ts'
import { blockingReason, type Review, reviewCalls } from '../chain/review-calls.ts'
import type { StagedCall, Step } from './batch-request.ts'
import type { Thread } from './thread.ts'

/**
 * Reviews calls as the chain stands. If they fail there, as a swap does whose approval is still
 * with the wallet, they are tried behind the fewest open requests that let them pass: `after`.
 */
export async function reviewInOrder(
  { chain, thread }: { chain: Chain; thread: Thread },
  from: Address,
  calls: StagedCall[],
): Promise<{ review: Review; after: Step[] }> {
  const open = thread.batches
    .filter(({ review }) => review.simulation.from === from && !blockingReason(review))
    .map(({ steps }) => steps.filter(({ outcome }) => !outcome))
    .filter((steps) => steps.length > 0)
    .slice(-mostRequestsAhead)
  const alone = await reviewCalls(chain, from, calls)
  let best = { review: alone, after: [] as Step[] }
  for (let count = 1; best.review.failure && count <= open.length; count++) {
    const after = open.slice(-count).flat()
    const review = await reviewCalls(chain, from, calls, { after: after.map(({ call }) => call) })
    if (review.simulation.executions.length > 0 && !review.failure) best = { review, after }
  }
  return best
}
