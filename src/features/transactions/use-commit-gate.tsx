import { useState } from 'react'
import { useConnection } from 'wagmi'
import { commitGate, type Signer } from '#core/review/commit-gate.ts'
import { type Card, isMessage } from '#core/thread/cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import { sandboxConnectorId, watchConnectorId } from '#state/wallet/connectors.ts'
import { Checkbox } from '#ui/field.tsx'
import { useCardPlace } from './use-card-place.ts'
import type { CardReview } from './use-review.ts'

function useSigner(card: Card): Signer {
  const { chains, wallet } = usePlayground()
  const { address, connector, isConnected } = useConnection()
  const place = useCardPlace()
  if (place.fork)
    return { kind: 'fork', hindrance: wallet.forkHindrance(place, card, isMessage(card)) }
  if (!isConnected || !address) return { kind: 'none' }
  if (connector?.id === watchConnectorId) return { kind: 'watch-only' }
  if (connector?.id !== sandboxConnectorId) return { kind: 'wallet', address }
  return { kind: 'sandbox', address, chainId: chains.local?.fork ? undefined : chains.local?.id }
}

/** The commit gate as the page stands, with the box that acknowledges serious risks. */
export function useCommitGate(card: Card, { risks, isReading }: CardReview) {
  const watched = usePlayground().wallet.watched.getState().address
  const [ticked, setTicked] = useState<string>()
  const gate = commitGate(card, { signer: useSigner(card), watched, risks, isReading, ticked })
  const checkbox = gate.needsTick && (
    <Checkbox
      checked={gate.isTicked}
      onChange={(event) => setTicked(event.target.checked ? gate.subject : undefined)}
    >
      I have read the serious {gate.serious.length === 1 ? 'risk' : 'risks'} above, and still want
      to sign.
    </Checkbox>
  )
  return { refusal: gate.refusal, acknowledged: new Set(gate.serious), checkbox }
}
