import { useMutation } from '@tanstack/react-query'
import { useStore } from 'zustand'
import type { Card } from '#core/thread/cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import { publicRpcOf } from '#state/wallet/rpc.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { useCardPlace } from './use-card-place.ts'
import { checkerFor } from './use-review.ts'

function useAllow(chainId: number) {
  const { settings } = usePlayground()
  return () => settings.setState(({ publicRpcs }) => ({ publicRpcs: [...publicRpcs, chainId] }))
}

const exposure = (url: string) =>
  `The public one, ${new URL(url).host}, would see your address and this request.`

/** A public RPC learns the user's address and what they are about to do, so it is used only if they say so. */
export function RpcOffer({ card }: { card: Card }) {
  const { rpcs, settings } = usePlayground()
  const place = useCardPlace()
  useStore(settings)
  const { chainId } = card
  if (!chainId || place.fork) return null
  if (!rpcs.canRead(place, chainId)) return <FirstRpcOffer chainId={chainId} />
  return card.simulation?.chain.approximate && <ExactRpcOffer card={card} chainId={chainId} />
}

function ExactRpcOffer({ card, chainId }: { card: Card; chainId: number }) {
  const playground = usePlayground()
  const { conversation } = useWorkspace()
  const place = useCardPlace()
  const allow = useAllow(chainId)
  const again = useMutation({
    async mutationFn(_url: string) {
      allow()
      if (conversation) await checkerFor(playground, place, conversation, card).simulate(card)
    },
  })
  const url = again.isPending ? again.variables : playground.rpcs.spareOnOffer(place, chainId)
  if (!url) return null
  return (
    <Notice
      title="Your wallet's RPC can only simulate this approximately"
      actions={
        <Button busy={again.isPending} onClick={() => again.mutate(url)}>
          Use public RPC
        </Button>
      }
    >
      Another RPC may show all that it does. {exposure(url)}
    </Notice>
  )
}

function FirstRpcOffer({ chainId }: { chainId: number }) {
  const { openDialog, chains, wallet } = usePlayground()
  const place = useCardPlace()
  const switching = useMutation({ mutationFn: () => wallet.switchChain(place, chainId) })
  const publicRpc = publicRpcOf(chainId)
  const canSwitch = (wallet.signing(place)?.connector.type ?? 'local') !== 'local'
  const allow = useAllow(chainId)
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
        {publicRpc && exposure(publicRpc)}
      </Notice>
      {switching.error && <ErrorNotice error={switching.error} />}
    </>
  )
}
