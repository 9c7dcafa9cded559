import type { Client } from 'viem'
import { coinOf, knownChains } from '../base/known-chains.ts'
import { type DescriptorSources, lookUpDescriptions } from '../evm/descriptors/look-up.ts'
import { undescribed } from '../evm/descriptors/subject.ts'
import { type Card, isOpen } from '../thread/cards.ts'
import type { ThreadEvent } from '../thread/events.ts'
import type { WalletState } from '../thread/session.ts'
import { revertOf, type Simulation, unaskedBackend } from '../thread/simulation.ts'
import { ThreadLog } from '../thread/thread-log.ts'
import { CardChecker } from './card-checker.ts'
import { type CardSummary, summariseCard } from './card-summary.ts'
import { decodeCard, firstUnsent, reviewCard, type Surroundings } from './review.ts'
import type { Risk } from './risks/find-risks.ts'

export interface Setting extends Pick<Surroundings, 'acquaintances' | 'chainNow'> {
  wallet: WalletState | undefined
  /** The only chain that is read. Elsewhere, tokens are named by address and counted in base units. */
  chain: { id: number; client: Client } | undefined
  /** Without these, nothing is looked up. */
  descriptors?: DescriptorSources | undefined
}

/** What the page says outside its list of risks. Without it, an empty list would pass for a clean one. */
function standing(card: Card, simulation: Simulation | undefined): Risk[] {
  const risk = (level: Risk['level'], rule: string, text: string) => [
    { level, rule, text, id: rule },
  ]
  const revert = simulation && revertOf(simulation)
  if (revert) return risk('serious', 'wouldFail', revert)
  const isRead = card.steps.every(({ payload }) => payload && payload.kind !== 'unsupported')
  if (!isRead || !card.from || !card.chainId)
    return risk('unchecked', 'notRead', 'What it does, since not all of it can be read.')
  if (firstUnsent(card) !== 0)
    return risk('unchecked', 'notReviewed', 'What was sent before this review was made.')
  const isCalls = card.batch || card.request.some(({ payload }) => payload.kind === 'call')
  return isCalls && !simulation
    ? risk('unchecked', 'notSimulated', 'What it would change, since it was not simulated.')
    : []
}

/** The review that the page shows after Simulate. The card's own thread is left as it is. */
export async function inspectCard(
  card: Card,
  { wallet, chain, descriptors, acquaintances, chainNow }: Setting,
): Promise<CardSummary> {
  const client = chain && chain.id === card.chainId ? chain.client : undefined
  const log = new ThreadLog()
  const scratch = {
    append: ({ events }: { events: ThreadEvent[] }) =>
      log.apply([{ receivedAt: Date.now(), events }]),
    // The backend is what is under test, so a review sends it nothing.
    session: { simulate: async () => unaskedBackend },
  }
  const surroundings = (): Surroundings => ({
    facts: log.thread.facts.get(`${card.chainId}`) ?? {},
    descriptions: log.thread.descriptions,
    abis: {},
    wallet,
    acquaintances,
    unresolved: [],
    nativeSymbol: coinOf(card.chainId),
    chainName: (id) => knownChains.find((known) => known.id === id)?.name ?? `Chain ${id}`,
    now: Date.now(),
    chainNow,
  })

  let { simulation } = card
  const checker =
    client && new CardChecker({ conversation: scratch, client: () => client, surroundings })
  if (descriptors) {
    // What a decoder can read depends on the facts, and what a descriptor names needs more of them.
    await checker?.learnFacts(card)
    const subjects = undescribed(decodeCard(card, surroundings()).steps)
    scratch.append({ events: await lookUpDescriptions(subjects, descriptors) })
  }
  if (checker) {
    if (card.batch && isOpen(card)) simulation = await checker.simulate(card)
    else await checker.learnFacts(card)
  }
  const review = reviewCard({ ...card, simulation }, surroundings())
  return summariseCard(card, { ...review, risks: [...standing(card, simulation), ...review.risks] })
}
