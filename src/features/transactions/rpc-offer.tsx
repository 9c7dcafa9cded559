import { useMutation } from '@tanstack/react-query'
import { chainName } from '#state/chains.ts'
import { openDialog } from '#state/layout.ts'
import { publicRpcOf } from '#state/rpc.ts'
import { settings } from '#state/settings.ts'
import { switchChain } from '#state/wallet/browser-wallet.ts'
import { signingConnection } from '#state/wallet/wagmi.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { useCardPlace } from './use-card-place.ts'

/** A public RPC learns the user's address and what they are about to do, so it is used only if they say so. */
export function RpcOffer({ chainId }: { chainId: number }) {
  const place = useCardPlace()
  const switching = useMutation({ mutationFn: () => switchChain(place, chainId) })
  const publicRpc = publicRpcOf(chainId)
  const canSwitch = (signingConnection(place)?.connector.type ?? 'local') !== 'local'
  const allow = () =>
    settings.setState(({ publicRpcs }) => ({ publicRpcs: [...publicRpcs, chainId] }))
  if (place.fork) return null
  return (
    <>
      <Notice
        title={`Checking this needs a way to read ${chainName(chainId)}`}
        actions={
          <>
            {canSwitch && (
              <Button busy={switching.isPending} onClick={() => switching.mutate()}>
                Switch wallet
              </Button>
            )}
            {publicRpc && <Button onClick={allow}>Use public RPC</Button>}
            <Button onClick={() => openDialog('chains')}>Set an RPC</Button>
          </>
        }
      >
        {publicRpc &&
          `The public one, ${new URL(publicRpc).host}, would see your address and this request.`}
      </Notice>
      {switching.error && <ErrorNotice error={switching.error} />}
    </>
  )
}
