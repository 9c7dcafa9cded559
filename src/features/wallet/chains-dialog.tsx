import { useMutation } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useConnection } from 'wagmi'
import { useStore } from 'zustand'
import { useIsFork, usePlace, usePlayground } from '#state/use-playground.ts'
import { AskFirst } from '#ui/ask-first.tsx'
import { Badge } from '#ui/badge.tsx'
import { Button, IconButton } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { useAllChains } from './use-all-chains.ts'

export default function ChainsDialog({ onClose }: { onClose(): void }) {
  const { settings, chains, rpcs, wallet } = usePlayground()

  function forgetChain(id: number) {
    settings.setState((held) => ({
      chains: held.chains.filter((chain) => chain.id !== id),
      publicRpcs: held.publicRpcs.filter((allowed) => allowed !== id),
    }))
  }

  /** The RPC says which chain it serves, so it cannot be filed under the wrong one. */
  async function addChain(form: HTMLFormElement) {
    const field = (name: string) => String(new FormData(form).get(name)).trim()
    const rpcUrl = field('rpcUrl')
    const id = await rpcs.chainIdAt(rpcUrl)
    const known = chains.byId(id)
    const name = field('name') || (known?.name ?? `Chain ${id}`)
    const symbol = field('symbol') || (known?.nativeCurrency.symbol ?? 'ETH')
    forgetChain(id)
    settings.setState((held) => ({ chains: [...held.chains, { id, name, symbol, rpcUrl }] }))
    form.reset()
  }

  const listed = useAllChains()
  const { chains: custom, publicRpcs } = useStore(settings)
  const { chainId, connector } = useConnection()
  const adding = useMutation({ mutationFn: addChain })
  const place = usePlace()
  const isFork = useIsFork(place)
  const switching = useMutation({ mutationFn: (id: number) => wallet.switchChain(place, id) })

  return (
    <Dialog
      title="Chains"
      description="A chain is read through your RPC for it, or else through your wallet."
      onClose={onClose}
    >
      <Form className="grid grid-cols-[1fr_6rem_auto] items-end gap-2" onSubmit={adding.mutate}>
        <Field
          label="RPC URL"
          name="rpcUrl"
          type="url"
          placeholder="https://"
          required
          className="col-span-3"
        />
        <Field label="Name" name="name" placeholder="Optional" />
        <Field label="Currency" name="symbol" placeholder="ETH" />
        <Button type="submit" variant="primary" busy={adding.isPending}>
          Add chain
        </Button>
      </Form>
      {adding.error && <ErrorNotice error={adding.error} />}
      {switching.error && switching.variables !== chainId && (
        <ErrorNotice error={switching.error} />
      )}
      <ul aria-label="Chains" className="divide-y border-t">
        {listed.map(({ id, name }) => {
          const own = custom.find((chain) => chain.id === id)
          const source = own
            ? new URL(own.rpcUrl).host
            : publicRpcs.includes(id) && 'public RPC allowed'
          return (
            <li key={id} className="flex min-h-10 items-center gap-2">
              <span className="font-medium">{name}</span>
              <span className="mr-auto truncate text-muted text-xs tabular-nums">
                {id}
                {source && ` · ${source}`}
              </span>
              {id === chainId && <Badge tone="accent">Current</Badge>}
              {id !== chainId && !isFork && connector && connector.type !== 'local' && (
                <Button
                  variant="ghost"
                  aria-label={`Switch to ${name}`}
                  onClick={() => switching.mutate(id)}
                >
                  Switch
                </Button>
              )}
              {source && (
                <AskFirst
                  question="Forget this RPC?"
                  loss="The page will not read this chain through it until you add it again. No export holds its URL."
                  action="Forget for good"
                  onConfirm={() => forgetChain(id)}
                >
                  {(ask) => (
                    <IconButton label={`Forget the RPC of ${name}`} icon={Trash2} onClick={ask} />
                  )}
                </AskFirst>
              )}
            </li>
          )
        })}
      </ul>
    </Dialog>
  )
}
