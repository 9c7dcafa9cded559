import { useId, useState } from 'react'
import { type UseConnectionReturnType, useConnection } from 'wagmi'
import { digest } from '#core/digest.ts'
import { shortHex } from '#core/format.ts'
import { activeTurn } from '#core/thread/thread.ts'
import type { Card } from '#core/transactions/cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import type { Chains } from '#state/wallet/chains.ts'
import { sandboxConnectorId, watchConnectorId } from '#state/wallet/connectors.ts'
import { framedAdvice, framedReason } from '#state/wallet/wallet.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Checkbox } from '#ui/field.tsx'
import type { CardActionRunner } from './use-card-actions.ts'
import { useCardPlace } from './use-card-place.ts'
import type { CardReview } from './use-review.ts'

function isMessage({ steps }: Card): boolean {
  return steps.every(
    ({ payload }) => payload?.kind === 'typed-data' || payload?.kind === 'personal',
  )
}

function walletHindrance(
  card: Card,
  { address, connector, isConnected }: UseConnectionReturnType,
  { local }: Chains,
) {
  if (!isConnected) return 'Choose a wallet to commit.'
  if (connector?.id === watchConnectorId) return 'A watch-only address cannot sign.'
  if (address !== card.from)
    return `Switch your wallet to account ${shortHex(card.from ?? '')} to commit.`
  const isSandboxChain = card.chainId === local?.id && !local?.fork
  return connector?.id === sandboxConnectorId && !isSandboxChain
    ? 'The Sandbox wallet signs only for the sandbox chain.'
    : undefined
}

/** Why Commit is off, whatever the user acknowledges. */
function useHindrance(card: Card, review: CardReview): string | undefined {
  const { chains, wallet } = usePlayground()
  const connection = useConnection()
  const place = useCardPlace()
  const hasEnded = useConversation(({ link }) => link.state === 'ended')
  if (card.blockedBy) return 'It is blocked, so it can only be rejected.'
  if (card.steps.some(({ payload }) => payload?.kind === 'unsupported'))
    return 'It can only be rejected.'
  if (card.request.length < (card.request[0]?.count ?? 0))
    return 'The rest of the batch has not arrived yet.'
  if (!card.batch && !isMessage(card))
    return 'Its steps are for different accounts or chains, so it can only be rejected.'
  if (hasEnded) return 'This thread has ended, so the backend will not release it.'
  if (wallet.isFramed()) return `${framedReason} ${framedAdvice}`
  const cannotSign = place.fork
    ? wallet.forkHindrance(place, { chainId: card.chainId, from: card.from }, isMessage(card))
    : walletHindrance(card, connection, chains)
  if (cannotSign) return cannotSign
  if (card.batch && !card.simulation) return 'Simulate first, to see what it would do.'
  return review.isReading ? 'Reading its contracts from the chain.' : undefined
}

function adviceFor(card: Card, isFork: boolean): string | undefined {
  if (card.request.length === 0) {
    return card.batch
      ? 'The App has not asked for a signature yet.'
      : 'It can be simulated once the App commits it.'
  }
  if (isMessage(card)) return 'Signing costs no gas, but a signature can authorise payments.'
  if (isFork) return 'It is sent on the fork alone. No wallet is asked, and no real funds move.'
  return card.steps.length > 1 ? 'The steps go to your wallet one at a time.' : undefined
}

interface Props {
  card: Card
  review: CardReview
  actions: CardActionRunner
}

export function Decision({ card, review, actions }: Props) {
  const reasonId = useId()
  const { fork } = useCardPlace()
  const hindrance = useHindrance(card, review)
  const isAppBusy = useConversation(
    ({ thread, link }) => !!activeTurn(thread) || link.state === 'ended',
  )
  const isBusy = actions.pending !== undefined || card.outcome?.running === true
  const [isUnasked, setUnasked] = useState(false)
  const { conversation } = useWorkspace()
  const maySignUnasked =
    card.state === 'Staged' && card.batch && !isAppBusy && conversation?.session.requestStaged
  const isStaged = card.request.length === 0 && !(maySignUnasked && isUnasked)

  // A tick is for these risks of these bytes. A new risk, or other bytes, need another.
  const serious = review.risks.filter(({ level }) => level === 'serious').map(({ id }) => id)
  const subject = digest([serious, card.steps.map(({ payload }) => payload)])
  const [ticked, setTicked] = useState<string>()
  const needsTick = serious.length > 0 && !hindrance && !isStaged
  const reason =
    hindrance ?? (needsTick && ticked !== subject ? 'Tick the box to commit anyway.' : undefined)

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
      {needsTick && (
        <Checkbox
          checked={ticked === subject}
          onChange={(event) => setTicked(event.target.checked ? subject : undefined)}
        >
          I have read the serious {serious.length === 1 ? 'risk' : 'risks'} above, and still want to
          sign.
        </Checkbox>
      )}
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
              variant={serious.length > 0 ? 'danger' : 'primary'}
              className="flex-1"
              aria-describedby={reason && reasonId}
              busy={actions.pending === 'commit'}
              disabled={isBusy || reason !== undefined}
              onClick={() => actions.run({ name: 'commit', acknowledged: new Set(serious) })}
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
      <p id={reasonId} className="text-muted text-xs empty:hidden">
        {(!isStaged && reason) || adviceFor(card, fork)}
      </p>
    </>
  )
}
