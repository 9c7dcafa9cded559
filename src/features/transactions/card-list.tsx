import { ArrowLeftRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { inArrivalOrder } from '#core/thread/arrival-order.ts'
import { type Card, isLive } from '#core/thread/cards.ts'
import { useCardTables } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { Button } from '#ui/button.tsx'
import { Empty } from '#ui/empty.tsx'

const pageSize = 20

interface Props {
  cards: Card[]
  empty: { title: string; text: string }
  children(card: Card): ReactNode
}

/** Newest first. A card that waits is never paged away. */
export function CardList({ cards, empty, children }: Props) {
  const [limit, setLimit] = useState(pageSize)
  const shown = inArrivalOrder(cards, useCardTables())
    .toReversed()
    .filter((card, index) => index < limit || isLive(card))
  return (
    <section
      aria-label="Transactions"
      className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3"
    >
      {shown.length === 0 && (
        <Empty icon={ArrowLeftRight} title={empty.title}>
          {empty.text}
        </Empty>
      )}
      {shown.map((card) => (
        <Boundary key={card.key}>{children(card)}</Boundary>
      ))}
      {shown.length < cards.length && (
        <Button onClick={() => setLimit(limit + pageSize)}>Show earlier</Button>
      )}
    </section>
  )
}
