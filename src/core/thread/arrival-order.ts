import type { Card } from './cards.ts'
import type { Thread } from './thread.ts'

/**
 * Cards in the order that they first showed, so that none moves when its state does. `cardsOf` gives
 * the order in which they are to be answered.
 */
export function inArrivalOrder(
  cards: Card[],
  { staged, steps }: Pick<Thread, 'staged' | 'steps'>,
): Card[] {
  // A staged call that came after n steps stands before the next step, and after earlier calls.
  const arrivals = [
    ...[...staged.values()].map(({ id, stepsBefore = 0 }) => ({ id, at: stepsBefore })),
    ...[...steps.values()].map(({ requestId }, at) => ({ id: requestId, at })),
  ].toSorted((a, b) => a.at - b.at)
  const places = new Map(arrivals.map(({ id }, place) => [id, place] as const).toReversed())
  const placeOf = ({ key, request }: Card) =>
    Math.min(...[key, request[0]?.requestId ?? key].map((id) => places.get(id) ?? arrivals.length))
  return cards.toSorted((a, b) => placeOf(a) - placeOf(b))
}
