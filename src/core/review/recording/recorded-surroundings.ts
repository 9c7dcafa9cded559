import { knownChains } from '../../base/known-chains.ts'
import type { Card } from '../../thread/cards.ts'
import type { Recording } from '../../thread/recording/recording.ts'
import type { Thread } from '../../thread/thread.ts'
import { acquaintancesOf } from '../acquaintances.ts'
import type { Surroundings } from '../review.ts'

/** A recorded card is judged as things stood then, whatever the viewer's clock and wallet say. */
export function recordedSurroundings(
  { chains, recordedAt }: Recording,
  thread: Thread,
  { chainId, from, simulation }: Card,
): Surroundings {
  const chain = chains.find(({ id }) => id === chainId)
  return {
    facts: thread.facts.get(`${chainId}`) ?? {},
    descriptions: thread.descriptions,
    acquaintances: acquaintancesOf(thread),
    abis: chain?.abis ?? {},
    wallet: from && chainId ? { address: from, chainId } : undefined,
    unresolved: [],
    nativeSymbol: chain?.symbol,
    chainName: (id) =>
      [...chains, ...knownChains].find((one) => one.id === id)?.name ?? `Chain ${id}`,
    now: simulation?.at ?? recordedAt,
  }
}
