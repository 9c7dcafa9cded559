import type { ReactNode } from 'react'
import type { Review } from '#core/review/review.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { Address } from '#ui/address.tsx'
import { CardNotices } from './card-notices.tsx'
import { StateBadge } from './state-badge.tsx'

interface Props {
  fee: Card
  review: Review
  children?: ReactNode
}

export function FeeView({ fee, review, children }: Props) {
  const call = fee.steps[0]?.payload
  if (call?.kind !== 'call') return null
  return (
    <section aria-label="Service fee" className="space-y-2 rounded-lg border p-3">
      <h4 className="flex items-start justify-between gap-2 font-medium">
        Service fee of {review.words.amount('native', call.value)}
        {!isOpen(fee) && <StateBadge state={fee.state} />}
      </h4>
      <p className="text-muted">
        The backend asks for it, to <Address value={call.to} />. Aomi's own clients add it to the
        batch. Here it is sent only if you pay it.
      </p>
      <CardNotices card={fee} review={review} />
      {children}
    </section>
  )
}
