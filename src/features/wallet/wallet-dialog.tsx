import { useMutation } from '@tanstack/react-query'
import { FlaskConical, Wallet } from 'lucide-react'
import { type Connector, useConnection, useConnectors } from 'wagmi'
import { useIsFork, usePlace, usePlayground } from '#state/use-playground.ts'
import { sandboxConnectorId, watchConnectorId } from '#state/wallet/connectors.ts'
import { Address } from '#ui/address.tsx'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { GiveTokenForm } from './give-token-form.tsx'
import { WatchForm } from './watch-form.tsx'

function WalletIcon({ connector }: { connector: Connector }) {
  // An icon from anywhere but the wallet's own announcement would be a request to a stranger.
  if (connector.icon?.trim().startsWith('data:image/')) {
    return <img src={connector.icon} alt="" className="size-7 rounded-md" />
  }
  const Icon = connector.id === sandboxConnectorId ? FlaskConical : Wallet
  return (
    <span className="grid size-7 shrink-0 place-items-center rounded-md bg-accent-soft text-accent">
      <Icon />
    </span>
  )
}

export default function WalletDialog({ onClose }: { onClose(): void }) {
  const { openDialog, chains, wallet, connections } = usePlayground()
  const current = useConnection()
  const place = usePlace()
  const isFork = useIsFork(place)
  const localChain = connections.at(place.backendUrl).sandbox?.chain
  const connectors = useConnectors()
  const connection = useMutation({ mutationFn: wallet.connectOnly, onSuccess: onClose })
  const watcher = connectors.find(({ id }) => id === watchConnectorId)
  const choices = connectors.filter((one) => one !== watcher && one.id !== current.connector?.id)

  return (
    <Dialog
      title="Wallet"
      description={
        isFork
          ? 'On a fork your own wallet lends its address, and is never asked to sign.'
          : 'Apps see its address. Nothing is signed until you commit.'
      }
      onClose={onClose}
    >
      {current.status === 'connected' && (
        <div className="space-y-3 rounded-xl border p-3">
          <Facts>
            <Fact name="Wallet">{current.connector.name}</Fact>
            <Fact name="Account">
              <Address value={current.address} />
            </Fact>
            <Fact name="Chain">
              {chains.nameAt(place, chains.runningFork(place)?.id ?? current.chainId)}
            </Fact>
          </Facts>
          <Button onClick={wallet.disconnect}>Disconnect</Button>
          {localChain && (
            <GiveTokenForm key={current.address} account={current.address} chain={localChain} />
          )}
        </div>
      )}
      <ul className="space-y-2 empty:hidden">
        {choices.map((connector) => (
          <li key={connector.uid}>
            <button
              type="button"
              aria-label={connector.name}
              disabled={connection.isPending && connection.variables === connector}
              onClick={() => connection.mutate(connector)}
              className="flex w-full items-center gap-3 rounded-xl border p-2.5 text-left hover:border-accent"
            >
              <WalletIcon connector={connector} />
              <span className="min-w-0">
                <span className="block truncate font-medium">{connector.name}</span>
                {connector.id === sandboxConnectorId && (
                  <span className="block text-muted text-xs">
                    No extension needed. It is funded, and signs for the sandbox chain only.
                  </span>
                )}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {connectors.every(({ type }) => type === 'local') && (
        <p className="text-muted">No wallet extension was found in this browser.</p>
      )}
      {connection.isPending && connection.variables.type !== 'local' && (
        <Notice tone="accent" role="alert" title={`Waiting for ${connection.variables.name}`}>
          Approve its prompt to connect. If you see none, open the wallet from the browser's
          toolbar.{current.isConnected && ` ${current.connector?.name} stays connected until then.`}
        </Notice>
      )}
      {connection.error && <ErrorNotice error={connection.error} />}
      <WatchForm isFork={isFork} onWatch={() => watcher && connection.mutate(watcher)} />
      <button type="button" className="link" onClick={() => openDialog('chains')}>
        Chains and RPCs
      </button>
    </Dialog>
  )
}
