import { type Card, isOpen } from '#core/thread/cards.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { Recovery } from './card-actions.tsx'
import { FeeView } from './fee-view.tsx'
import { RiskList } from './risk-list.tsx'
import { useCardActions } from './use-card-actions.ts'
import { useCommitGate } from './use-commit-gate.tsx'
import { useReview } from './use-review.ts'

/** The service fee: a transfer of its own, which goes nowhere without its own click. */
export function FeeStep({ fee }: { fee: Card }) {
  const review = useReview(fee)
  const { refusal, acknowledged, checkbox } = useCommitGate(fee, review)
  const actions = useCardActions(fee)
  const isBusy = actions.pending !== undefined
  return (
    <FeeView fee={fee} review={review}>
      {isOpen(fee) && checkbox && <RiskList card={fee} review={review} />}
      {isOpen(fee) && checkbox}
      {actions.error && <ErrorNotice error={actions.error} />}
      {isOpen(fee) && (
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
      {isOpen(fee) && !fee.unsignable && refusal && <p className="text-muted text-xs">{refusal}</p>}
      <Recovery card={fee} actions={actions} />
    </FeeView>
  )
}
