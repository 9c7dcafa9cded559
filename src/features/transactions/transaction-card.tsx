import { useId, useRef } from 'react'
import { headlineOfCard } from '#core/transactions/card-summary.ts'
import { type Card, isOpen } from '#core/transactions/cards.ts'
import { creditsOf } from '#core/transactions/descriptors/description.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Address } from '#ui/address.tsx'
import { BackendReviewSection } from './backend-review.tsx'
import { CardActions } from './card-actions.tsx'
import { CardNotices } from './card-notices.tsx'
import { FeeStep } from './fee-step.tsx'
import { HashLink } from './hash-link.tsx'
import { MovementSummary } from './movement-summary.tsx'
import { RiskList } from './risk-list.tsx'
import { RpcOffer } from './rpc-offer.tsx'
import { Sentence } from './sentence.tsx'
import { StateBadge } from './state-badge.tsx'
import { StepList } from './step-list.tsx'
import { TokenNotice } from './token-notice.tsx'
import { useReview } from './use-review.ts'

export default function TransactionCard({ card }: { card: Card }) {
  const titleId = useId()
  const review = useReview(card)
  const { recording } = useWorkspace()
  const isWhole = review.intents.every((intents) => intents.length > 0)
  const hashes = new Set(card.steps.flatMap((step) => step.hash ?? []))
  const hash = [...hashes].at(-1)
  const isGoing = card.state === 'In wallet' || card.state === 'Pending'

  // Whoever has read down to a step's bytes should have the amounts before them as the wallet asks.
  const article = useRef<HTMLElement>(null)
  const showTop = () => article.current?.scrollIntoView({ block: 'start' })
  return (
    <article
      ref={article}
      aria-labelledby={titleId}
      className="scroll-mt-3 shrink-0 rounded-xl border bg-surface shadow-xs"
    >
      <header className="-top-3 z-10 space-y-1 rounded-t-xl bg-surface p-4 pb-3 lg:sticky">
        <div className="flex items-start justify-between gap-3">
          <h3 id={titleId} className="wrap-anywhere font-semibold text-base leading-snug">
            <Sentence text={headlineOfCard(card, review)} />
          </h3>
          <StateBadge role="status" state={card.state} />
        </div>
        {card.chainId && (
          <p className="flex flex-wrap items-baseline gap-x-1 text-muted">
            On {review.chainName(card.chainId)}
            {card.from && (
              <>
                , from <Address value={card.from} />
              </>
            )}
          </p>
        )}
        {creditsOf(review.intents.flat()).map((credit) => (
          <p key={credit} className="wrap-anywhere text-muted text-xs">
            {credit}
          </p>
        ))}
      </header>
      <div className="space-y-3 px-4 pb-4">
        <CardNotices card={card} review={review} />
        <MovementSummary card={card} words={review.words} />
        {(isOpen(card) || isGoing) && <RiskList card={card} review={review} />}
        {(isOpen(card) || card.outcome?.notice === 'impossible') && <TokenNotice />}
        {card.fee && <FeeStep fee={card.fee} />}
        {isOpen(card) && isWhole && !recording && <RpcOffer card={card} />}
        <StepList card={card} review={review} />
        {hash && card.chainId && (
          <p className="flex items-baseline justify-between gap-3 text-muted">
            <span className="shrink-0">{hashes.size > 1 ? 'Last transaction' : 'Transaction'}</span>
            <HashLink chainId={card.chainId} hash={hash} />
          </p>
        )}
        <BackendReviewSection card={card} words={review.words} />
      </div>
      <CardActions card={card} review={review} onCommit={showTop} />
    </article>
  )
}
