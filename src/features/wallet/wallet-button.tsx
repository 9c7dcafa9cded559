import { Eye, GitFork, Wallet } from 'lucide-react'
import { useConnection } from 'wagmi'
import { shortHex } from '#core/format.ts'
import { useChain } from '#state/chains.ts'
import { runningFork, useIsFork } from '#state/fork.ts'
import { openDialog } from '#state/layout.ts'
import { usePlace } from '#state/use-place.ts'
import { watchConnectorId } from '#state/wallet/watch-connector.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'

export function WalletButton() {
  const place = usePlace()
  const isFork = useIsFork(place)
  return (
    <>
      {isFork && (
        <Badge tone="warn" title="A local copy of a chain. Your own wallet never signs for it.">
          <GitFork className="max-sm:hidden" />
          <span className="md:hidden">Fork</span>
          <span className="max-md:hidden">{runningFork(place)?.name ?? 'Fork'}</span>
        </Badge>
      )}
      <Account showsChain={!isFork} />
    </>
  )
}

function Account({ showsChain }: { showsChain: boolean }) {
  const { address, chainId, connector, isConnected } = useConnection()
  const chain = useChain(chainId)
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
          {chain?.name ?? `Chain ${chainId}`}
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
