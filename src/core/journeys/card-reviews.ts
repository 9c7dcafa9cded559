import { digest } from '../base/digest.ts'
import type { CardSummary } from '../review/card-summary.ts'
import { type Card, isOpen } from '../thread/cards.ts'

/** Each card's review as it last stood before the wallet answered, since a sent card has no risks left. */
export class CardReviews {
  #inspect: (card: Card) => Promise<CardSummary>
  #kept = new Map<string, { version: string; summary: CardSummary }>()

  constructor(inspect: (card: Card) => Promise<CardSummary>) {
    this.#inspect = inspect
  }

  async update(cards: Card[]): Promise<void> {
    for (const card of cards) {
      const kept = this.#kept.get(card.key)
      const version = digest([
        card.steps.map(({ payload, label }) => [payload, label]),
        card.review,
      ])
      if (kept && (kept.version === version || !isOpen(card))) continue
      this.#kept.set(card.key, { version, summary: await this.#inspect(card) })
    }
  }

  /** Of those cards that have been reviewed, in their present state. */
  of(cards: Card[]): CardSummary[] {
    return cards.flatMap(({ key, state }) => {
      const summary = this.#kept.get(key)?.summary
      return summary ? { ...summary, state } : []
    })
  }
}
