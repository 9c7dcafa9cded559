import { useState } from 'react'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { Button } from '#ui/button.tsx'
import { Field } from '#ui/field.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { Decision } from './decision.tsx'
import { type CardActionRunner, useCardActions } from './use-card-actions.ts'
import type { CardReview } from './use-review.ts'

/** The ways forward for a send of ours that has no receipt yet. */
export function Recovery({ card, actions }: { card: Card; actions: CardActionRunner }) {
  const [hash, setHash] = useState<string>()
  const progress = card.steps.find(({ status }) => status !== 'Confirmed')?.progress
  const isUnknown = progress?.state === 'unknown'
  const isUnanswered = isUnknown || progress?.state === 'dismissed'
  if (!isUnanswered && progress?.state !== 'pending') return null
  const takesHash = isUnanswered || progress?.unseen
  return (
    <>
      {takesHash && hash !== undefined && (
        <form
          className="flex items-end gap-2"
          onSubmit={(event) => {
            event.preventDefault()
            actions.run({ name: 'enter-hash', text: hash })
          }}
        >
          <Field
            label="Transaction hash"
            placeholder="0x…"
            value={hash}
            onChange={(event) => setHash(event.target.value)}
            className="flex-1"
          />
          <Button type="submit" busy={actions.pending === 'enter-hash'}>
            Use hash
          </Button>
        </form>
      )}
      <div className="flex flex-wrap gap-2">
        <Button busy={actions.pending === 'check'} onClick={() => actions.run({ name: 'check' })}>
          Check again
        </Button>
        {takesHash && hash === undefined && <Button onClick={() => setHash('')}>Enter hash</Button>}
        {isUnanswered && (
          <Button
            busy={actions.pending === 'disown'}
            onClick={() => actions.run({ name: 'disown' })}
          >
            I rejected it
          </Button>
        )}
        {isUnknown && (
          <Button variant="ghost" onClick={() => actions.run({ name: 'dismiss' })}>
            Dismiss
          </Button>
        )}
      </div>
    </>
  )
}

interface Props {
  card: Card
  review: CardReview
  onCommit(): void
}

export function CardActions({ card, review, onCommit }: Props) {
  const actions = useCardActions(card)
  return (
    <>
      {actions.error && <ErrorNotice error={actions.error} />}
      {isOpen(card) && (
        <Decision card={card} review={review} actions={actions} onCommit={onCommit} />
      )}
      <Recovery card={card} actions={actions} />
    </>
  )
}
