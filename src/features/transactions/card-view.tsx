import { BellOff, Check, Clock } from 'lucide-react'
import { type ReactNode, type Ref, useId } from 'react'
import { creditsOf } from '#core/evm/descriptors/description.ts'
import { appNoticeOf } from '#core/review/app-notice.ts'
import { headlineOfCard } from '#core/review/card-summary.ts'
import type { Review, Surroundings } from '#core/review/review.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { Address, NearbyAddresses } from '#ui/address.tsx'
import { BackendForecastSection } from './backend-forecast.tsx'
import { CardNotices } from './card-notices.tsx'
import { HashLink } from './hash-link.tsx'
import { MovementSummary } from './movement-summary.tsx'
import { RiskList } from './risk-list.tsx'
import { Sentence } from './sentence.tsx'
import { StateBadge } from './state-badge.tsx'
import { StepList } from './step-list.tsx'

const noticeIcons = { none: BellOff, due: Clock, sent: Check, impossible: BellOff }

function NoticeStatus({ card }: { card: Card }) {
  const notice = appNoticeOf(card)
  if (!notice) return null
  const Icon = noticeIcons[notice.state]
  return (
    <p className="flex gap-1.5 text-muted">
      <Icon className="mt-0.5 size-3.5" />
      <span>{notice.text ? `${notice.title}. ${notice.text}` : notice.title}</span>
    </p>
  )
}

interface Props {
  card: Card
  review: Review & Pick<Surroundings, 'chainName'>
  ref?: Ref<HTMLElement>
  /** What stands between the risks and the steps. */
  children: ReactNode
  footer: ReactNode
}

/** A card as it reads. A saved web page holds it, so it imports nothing that signs. */
export function CardView({ card, review, ref, children, footer }: Props) {
  const titleId = useId()
  const hashes = new Set(card.steps.flatMap((step) => step.hash ?? []))
  const hash = [...hashes].at(-1)
  const isGoing = card.state === 'In wallet' || card.state === 'Pending'
  const article = (
    <article
      ref={ref}
      aria-labelledby={titleId}
      className="scroll-mt-3 shrink-0 rounded-xl border bg-surface shadow-xs"
    >
      <header className="-top-3 z-10 space-y-1 rounded-t-xl bg-surface p-4 pb-3 lg:sticky">
        <div className="flex items-start justify-between gap-3">
          <h3 id={titleId} className="wrap-anywhere font-semibold text-base leading-snug">
            <Sentence text={headlineOfCard(card, review)} />
          </h3>
          <StateBadge
            role="status"
            state={card.state}
            isLocked={card.state === 'Blocked' && !card.blockedBy}
          />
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
        <MovementSummary card={card} review={review} />
        {(isOpen(card) || isGoing) && <RiskList card={card} review={review} />}
        {children}
        <StepList card={card} review={review} />
        {hash && card.chainId && (
          <p className="flex items-baseline justify-between gap-3 text-muted">
            <span className="shrink-0">{hashes.size > 1 ? 'Last transaction' : 'Transaction'}</span>
            <HashLink chainId={card.chainId} hash={hash} />
          </p>
        )}
        <BackendForecastSection card={card} words={review.words} />
      </div>
      <footer className="sticky -bottom-3 space-y-2.5 rounded-b-xl border-t bg-surface px-4 py-3 empty:hidden">
        {footer}
        <NoticeStatus card={card} />
      </footer>
    </article>
  )
  return <NearbyAddresses value={review.words.nearby}>{article}</NearbyAddresses>
}
