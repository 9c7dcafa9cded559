import { Eye, GitFork, Wallet } from 'lucide-react'
import { useConnection } from 'wagmi'
import { useStore } from 'zustand'
import { shortHex } from '#core/base/format.ts'
import { useIsFork, usePlace, usePlayground } from '#state/use-playground.ts'
import { watchConnectorId } from '#state/wallet/connectors.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'

export function WalletButton() {
  const { chains } = usePlayground()
  const place = usePlace()
  const isFork = useIsFork(place)
  return (
    <>
      {isFork && (
        <Badge tone="warn" title="A local copy of a chain. Your own wallet never signs for it.">
          <GitFork className="max-sm:hidden" />
          <span className="md:hidden">Fork</span>
          <span className="max-w-24 truncate max-md:hidden lg:max-w-44">
            {chains.runningFork(place)?.name ?? 'Fork'}
          </span>
        </Badge>
      )}
      <Account showsChain={!isFork} />
    </>
  )
}

function Account({ showsChain }: { showsChain: boolean }) {
  const { openDialog, settings, chains } = usePlayground()
  const { address, chainId, connector, isConnected } = useConnection()
  const chainLabel = useStore(settings, () => chains.nameOf(chainId ?? 0))
  if (!isConnected || !address) {
    return (
      <Button variant="primary" icon={Wallet} onClick={() => openDialog('wallet')}>
        Connect wallet
      </Button>
    )
  }
  return (
    <>
      {showsChain && (
        <Button
          variant="ghost"
          title="Chains"
          onClick={() => openDialog('chains')}
          className="max-md:hidden"
        >
          <span className="max-w-24 truncate lg:max-w-44">{chainLabel}</span>
        </Button>
      )}
      <Button
        icon={connector?.id === watchConnectorId ? Eye : Wallet}
        aria-label={`Account ${shortHex(address)}`}
        title={connector?.name}
        onClick={() => openDialog('wallet')}
      >
        <span className="font-mono text-xs">{shortHex(address)}</span>
      </Button>
    </>
  )
}
