import { useId } from 'react'
import type { Card } from '#core/transactions/cards.ts'
import { useChain } from '#state/chains.ts'
import { Address } from '#ui/address.tsx'
import { BackendReviewSection } from './backend-review.tsx'
import { CardActions } from './card-actions.tsx'
import { CardNotices } from './card-notices.tsx'
import { StateBadge } from './state-badge.tsx'
import { StepList } from './step-list.tsx'

export function TransactionCard({ card }: { card: Card }) {
  const titleId = useId()
  const chain = useChain(card.chainId)
  return (
    <article aria-labelledby={titleId} className="shrink-0 rounded-xl border bg-surface shadow-xs">
      <header className="space-y-1 p-4 pb-3">
        <div className="flex items-start justify-between gap-3">
          <h3 id={titleId} className="wrap-anywhere font-semibold text-base leading-snug">
            {card.steps.at(-1)?.label ?? 'Transaction'}
          </h3>
          <StateBadge role="status" state={card.state} />
        </div>
        <p className="flex flex-wrap items-center gap-x-1.5 text-muted">
          {card.chainId && <span>{chain?.name ?? `Chain ${card.chainId}`}</span>}
          {card.from && (
            <>
              · from <Address value={card.from} />
            </>
          )}
        </p>
      </header>
      <div className="space-y-3 px-4 pb-4">
        <CardNotices card={card} />
        <BackendReviewSection card={card} chain={chain} />
        <StepList card={card} chain={chain} />
      </div>
      <CardActions card={card} />
    </article>
  )
}
