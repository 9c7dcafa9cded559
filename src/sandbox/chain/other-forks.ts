import { sleep } from '#core/base/sleep.ts'
import type { Deck } from '../tape/deck.ts'
import type { Chain } from './chain.ts'
import type { LocalChains } from './local-chains.ts'

type Loan = {
  ownId: number
  deck: Deck | undefined
  over: AbortSignal
  onLost(error: unknown): void
}

/** A run borrows another fork as it first reads it, and so sees nothing that the user did there. */
export async function otherForks(chains: LocalChains, { ownId, deck, over, onLost }: Loan) {
  function borrower(id: number) {
    let borrowed: Promise<Chain> | undefined
    return () =>
      (borrowed ??= new Promise((resolve, reject) => {
        async function hold(chain: Chain, ended: AbortSignal) {
          resolve(chain)
          await sleep(Infinity, ended)
          onLost(ended.reason)
        }
        chains
          .poolOf(id, deck)
          .lend(over, hold)
          .catch((error) => {
            onLost(error)
            reject(error)
          })
      }))
  }

  const ids = chains.forkedFor(deck).filter((id) => id !== ownId)
  const others = new Map(ids.map((id) => [id, borrower(id)]))
  // An App is told which chains there are, so a tape holds even those that it never read.
  if (deck?.mode === 'record') await Promise.all([...others.values()].map((open) => open()))
  return others
}
