import { Eye, Wallet } from 'lucide-react'
import { useConnection } from 'wagmi'
import { shortHex } from '#core/format.ts'
import { useChain } from '#state/chains.ts'
import { openDialog } from '#state/layout.ts'
import { watchConnectorId } from '#state/wallet/watch-connector.ts'
import { Button } from '#ui/button.tsx'

export function WalletButton() {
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
      <Button
        variant="ghost"
        title="Chains"
        onClick={() => openDialog('chains')}
        className="max-md:hidden"
      >
        {chain?.name ?? `Chain ${chainId}`}
      </Button>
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
