import { useMutation } from '@tanstack/react-query'
import { usePlayground } from '#state/use-playground.ts'
import { publicRpcOf } from '#state/wallet/rpc.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { useCardPlace } from './use-card-place.ts'

/** A public RPC learns the user's address and what they are about to do, so it is used only if they say so. */
export function RpcOffer({ chainId }: { chainId: number }) {
  const { openDialog, settings, chains, wallet } = usePlayground()
  const place = useCardPlace()
  const switching = useMutation({ mutationFn: () => wallet.switchChain(place, chainId) })
  const publicRpc = publicRpcOf(chainId)
  const canSwitch = (wallet.signing(place)?.connector.type ?? 'local') !== 'local'
  const allow = () =>
    settings.setState(({ publicRpcs }) => ({ publicRpcs: [...publicRpcs, chainId] }))
  if (place.fork) return null
  return (
    <>
      <Notice
        title={`Checking this needs a way to read ${chains.nameOf(chainId)}`}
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
