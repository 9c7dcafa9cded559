import { useId, useState } from 'react'
import type { Way } from '#core/commit/way.ts'
import { type Card, isMessage } from '#core/thread/cards.ts'
import { activeTurn } from '#core/thread/thread.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Checkbox } from '#ui/field.tsx'
import type { CardActionRunner } from './use-card-actions.ts'
import { useCardPlace } from './use-card-place.ts'
import { useCommitGate } from './use-commit-gate.tsx'
import type { CardReview } from './use-review.ts'
import { useWay } from './use-way.ts'

function adviceFor(card: Card, isFork: boolean, way: Way | undefined): string | undefined {
  if (card.request.length === 0) {
    return card.batch
      ? 'The App has not asked for a signature yet.'
      : 'It can be simulated once the App commits it.'
  }
  if (isMessage(card)) return 'Signing costs no gas, but a signature can authorise payments.'
  if (isFork) return 'It is sent on the fork alone. No wallet is asked, and no real funds move.'
  if (!way) return 'Asking your wallet whether it can send the steps as one.'
  if (way === 'atomic') return 'One prompt covers every step: all of them land, or none.'
  const left = card.batch?.calls.length ?? card.steps.length
  return left > 1
    ? 'The steps go to your wallet one at a time, so some may land without the rest.'
    : undefined
}

interface Props {
  card: Card
  review: CardReview
  actions: CardActionRunner
  onCommit(): void
}

export function Decision({ card, review, actions, onCommit }: Props) {
  const reasonId = useId()
  const { fork } = useCardPlace()
  const { refusal, acknowledged, checkbox } = useCommitGate(card, review)
  const way = useWay(card, actions.error)
  const isAppBusy = useConversation(
    ({ thread, link }) => !!activeTurn(thread) || link.state === 'ended',
  )
  const isBusy = actions.pending !== undefined || card.outcome?.running === true
  const [isUnasked, setUnasked] = useState(false)
  const { conversation } = useWorkspace()
  const maySignUnasked =
    card.state === 'Staged' && card.batch && !isAppBusy && conversation?.session.requestStaged
  const isStaged = card.request.length === 0 && !(maySignUnasked && isUnasked)

  const button = (name: 'simulate' | 'reject' | 'ask') => ({
    className: 'flex-1',
    busy: actions.pending === name,
    onClick: () => actions.run({ name }),
  })

  return (
    <>
      {maySignUnasked && (
        <Checkbox checked={isUnasked} onChange={(event) => setUnasked(event.target.checked)}>
          The App has not asked for this. Let me sign it anyway.
        </Checkbox>
      )}
      {!isStaged && checkbox}
      <div className="flex gap-2">
        {!isMessage(card) && (
          <Button
            {...button('simulate')}
            variant={card.batch && !card.simulation ? 'primary' : 'secondary'}
            disabled={isBusy || !card.batch}
          >
            Simulate
          </Button>
        )}
        {isStaged ? (
          <Button {...button('ask')} disabled={isBusy || isAppBusy}>
            Ask App to commit
          </Button>
        ) : (
          <>
            <Button
              variant={acknowledged.size > 0 ? 'danger' : 'primary'}
              className="flex-1"
              aria-describedby={
                refusal && (card.unsignable ? `${reasonId} ${reasonId}-why` : reasonId)
              }
              busy={actions.pending === 'commit'}
              disabled={isBusy || refusal !== undefined || !way}
              onClick={() => {
                onCommit()
                actions.run({ name: 'commit', acknowledged, way })
              }}
            >
              Commit
            </Button>
            {card.request.length > 0 && (
              <Button {...button('reject')} disabled={isBusy}>
                Reject
              </Button>
            )}
          </>
        )}
      </div>
      {/* The card shows this reason at its top, which a screen reader on the button has left behind. */}
      <p id={`${reasonId}-why`} hidden>
        {card.unsignable}
      </p>
      <p id={reasonId} className="text-muted text-xs empty:hidden">
        {card.unsignable
          ? 'It cannot be committed.'
          : (!isStaged && refusal) || adviceFor(card, fork, way)}
      </p>
    </>
  )
}
