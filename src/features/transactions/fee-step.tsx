import { type Card, isOpen } from '#core/transactions/cards.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Address } from '#ui/address.tsx'
import { Button } from '#ui/button.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { Recovery } from './card-actions.tsx'
import { CardNotices } from './card-notices.tsx'
import { RiskList } from './risk-list.tsx'
import { StateBadge } from './state-badge.tsx'
import { useCardActions } from './use-card-actions.ts'
import { useCommitGate } from './use-commit-gate.tsx'
import { useReview } from './use-review.ts'

/** The service fee: a transfer of its own, which goes nowhere without its own click. */
export function FeeStep({ fee }: { fee: Card }) {
  const review = useReview(fee)
  const { refusal, acknowledged, checkbox } = useCommitGate(fee, review)
  const actions = useCardActions(fee)
  const { recording } = useWorkspace()
  const call = fee.steps[0]?.payload
  if (call?.kind !== 'call') return null
  const isBusy = actions.pending !== undefined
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
      {isOpen(fee) && checkbox && <RiskList card={fee} review={review} />}
      {isOpen(fee) && !recording && checkbox}
      {actions.error && <ErrorNotice error={actions.error} />}
      {isOpen(fee) && !recording && (
        <div className="flex gap-2">
          <Button
            busy={actions.pending === 'commit'}
            disabled={isBusy || refusal !== undefined}
            onClick={() => actions.run({ name: 'commit', acknowledged })}
          >
            Pay fee
          </Button>
          <Button variant="ghost" disabled={isBusy} onClick={() => actions.run({ name: 'reject' })}>
            Skip
          </Button>
        </div>
      )}
      {isOpen(fee) && !recording && !fee.unsignable && refusal && (
        <p className="text-muted text-xs">{refusal}</p>
      )}
      <Recovery card={fee} actions={actions} />
    </section>
  )
}
