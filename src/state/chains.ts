import type { Chain } from 'viem'
import { useStore } from 'zustand'
import { knownChains } from '#core/known-chains.ts'
import { sandbox } from './sandbox.ts'
import { type CustomChain, settings } from './settings.ts'

function toChain({ id, name, symbol, rpcUrl }: CustomChain): Chain {
  return {
    ...knownChains.find((known) => known.id === id),
    id,
    name,
    nativeCurrency: { name: symbol, symbol, decimals: 18 },
    rpcUrls: { default: { http: [rpcUrl] } },
  }
}

export const sandboxChain = sandbox && toChain({ ...sandbox.chain, symbol: 'ETH' })

export function chainById(id: number, custom = settings.getState().chains): Chain | undefined {
  const own = custom.find((chain) => chain.id === id)
  if (own) return toChain(own)
  return id === sandboxChain?.id ? sandboxChain : knownChains.find((chain) => chain.id === id)
}

export function chainName(id: number): string {
  return chainById(id)?.name ?? `Chain ${id}`
}

export function useChain(id: number | undefined): Chain | undefined {
  const custom = useStore(settings, ({ chains }) => chains)
  return id === undefined ? undefined : chainById(id, custom)
}
