import type { Deck } from '../tape/deck.ts'
import { borrowOnUse } from './borrow-on-use.ts'
import type { LocalChains } from './local-chains.ts'

type Loan = {
  ownId: number
  deck: Deck | undefined
  over: AbortSignal
  onLost(error: unknown): void
}

/** A run borrows another fork as it first reads it, and so sees nothing that the user did there. */
export async function otherForks(chains: LocalChains, { ownId, deck, over, onLost }: Loan) {
  const borrower = (id: number) =>
    borrowOnUse(() => chains.poolOf(id, deck), { until: over, onLost })
  const ids = chains.forkedFor(deck).filter((id) => id !== ownId)
  const others = new Map(ids.map((id) => [id, borrower(id)]))
  // An App is told which chains there are, so a tape holds even those that it never read.
  if (deck?.mode === 'record') await Promise.all([...others.values()].map((open) => open()))
  return others
}
