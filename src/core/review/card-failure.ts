import type { PlaygroundError } from '../base/errors.ts'
import type { Card } from '../thread/cards.ts'

/** A click that failed, with how things stood once it had. */
export interface CardFailure {
  error: PlaygroundError
  card: Card
  /** Stands for all that the wallet had said of itself. It is another value after any news. */
  wallet: unknown
}

function standingOf({ state, request, steps }: Card): string {
  const fates = steps.map(({ status, hash }) => [status, hash])
  return JSON.stringify([state === 'Discarded', request.length > 0, fates])
}

/**
 * A click's error, for as long as it is true. It speaks of one moment, so it goes once the card has
 * moved on, in whichever tab, and an error about the wallet goes once the wallet has.
 */
export function standingError(failure: CardFailure, card: Card, wallet: unknown) {
  const { error } = failure
  if (standingOf(failure.card) !== standingOf(card)) return undefined
  if (error.code === 'wallet-not-ready' && failure.wallet !== wallet) return undefined
  // A revert that stopped the commit has blocked the card too, which says it for as long as it lasts.
  const { blockedBy } = failure.card
  return blockedBy && error.hint.includes(blockedBy) ? undefined : error
}
