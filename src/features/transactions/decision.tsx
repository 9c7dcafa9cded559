import { useId } from 'react'
import { useConnection } from 'wagmi'
import { shortHex } from '#core/format.ts'
import { activeTurn } from '#core/thread/thread.ts'
import type { Card } from '#core/transactions/cards.ts'
import { sandboxChain } from '#state/chains.ts'
import { sandboxConnectorId } from '#state/wallet/sandbox-connector.ts'
import { watchConnectorId } from '#state/wallet/watch-connector.ts'
import { useConversation } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import type { CardActionRunner } from './use-card-actions.ts'

/** Why Commit is off, or nothing when it is on. */
function useHindrance(card: Card): string | undefined {
  const { address, connector, isConnected } = useConnection()
  const hasEnded = useConversation(({ link }) => link.state === 'ended')
  if (card.blockedBy) return 'It is blocked, so it can only be rejected.'
  if (card.steps.some(({ payload }) => payload?.kind === 'unsupported'))
    return 'It can only be rejected.'
  if (card.request.length < (card.request[0]?.count ?? 0))
    return 'The rest of the batch has not arrived yet.'
  if (!card.batch)
    return 'Its steps are for different accounts or chains, so it can only be rejected.'
  if (hasEnded) return 'This thread has ended, so the backend will not release it.'
  if (!isConnected) return 'Choose a wallet to commit.'
  if (connector?.id === watchConnectorId) return 'A watch-only address cannot sign.'
  if (address !== card.from)
    return `Switch your wallet to account ${shortHex(card.batch.from)} to commit.`
  if (connector?.id === sandboxConnectorId && card.chainId !== sandboxChain?.id) {
    return 'The Sandbox wallet signs only for the sandbox chain.'
  }
  if (!card.simulation) return 'Simulate first, to see what it would do.'
  return undefined
}

export function Decision({ card, actions }: { card: Card; actions: CardActionRunner }) {
  const reasonId = useId()
  const hindrance = useHindrance(card)
  const isAppBusy = useConversation(
    ({ thread, link }) => !!activeTurn(thread) || link.state === 'ended',
  )
  const isBusy = actions.pending !== undefined || card.outcome?.running === true
  const isStaged = card.request.length === 0
  const reason = isStaged
    ? card.batch
      ? 'The App has not asked for a signature yet.'
      : 'It can be simulated once the App commits it.'
    : hindrance

  return (
    <>
      <div className="flex gap-2">
        <Button
          variant={card.simulation || !card.batch ? 'secondary' : 'primary'}
          className="flex-1"
          busy={actions.pending === 'simulate'}
          disabled={isBusy || !card.batch}
          onClick={() => actions.run('simulate')}
        >
          Simulate
        </Button>
        {isStaged ? (
          <Button
            className="flex-1"
            disabled={isBusy || isAppBusy}
            onClick={() => actions.run('ask')}
          >
            Ask App to commit
          </Button>
        ) : (
          <>
            <Button
              variant="primary"
              className="flex-1"
              aria-describedby={hindrance && reasonId}
              busy={actions.pending === 'commit'}
              disabled={isBusy || hindrance !== undefined}
              onClick={() => actions.run('commit')}
            >
              Commit
            </Button>
            <Button
              className="flex-1"
              busy={actions.pending === 'reject'}
              disabled={isBusy}
              onClick={() => actions.run('reject')}
            >
              Reject
            </Button>
          </>
        )}
      </div>
      <p id={reasonId} className="text-muted text-xs empty:hidden">
        {reason ??
          card.simulation?.backend.note ??
          (card.steps.length > 1 &&
            'The steps go to your wallet one at a time, each after the last has landed.')}
      </p>
    </>
  )
}
