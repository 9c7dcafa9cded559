import { useConnection } from 'wagmi'
import { isImported } from '#state/threads/imported-session.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'

/** An App learns the wallet's address with each message, so it helps to have one first. */
export function WalletOffer() {
  const { openDialog } = usePlayground()
  const { isDisconnected } = useConnection()
  const { info } = useWorkspace()
  if (!isDisconnected || isImported(info)) return null
  return (
    <p className="px-1 text-muted">
      The App can't see a wallet yet.{' '}
      <button type="button" className="link" onClick={() => openDialog('wallet')}>
        Choose one
      </button>{' '}
      before you ask for a transaction.
    </p>
  )
}
