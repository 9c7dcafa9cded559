import type { Chain } from 'viem'
import { useStore } from 'zustand'
import { knownChains } from '#core/known-chains.ts'
import { isFork, type Place } from './fork.ts'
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

export const sandboxChain =
  sandbox && toChain({ ...sandbox.chain, symbol: sandbox.chain.fork?.symbol ?? 'ETH' })

export function chainById(id: number, custom = settings.getState().chains): Chain | undefined {
  const own = custom.find((chain) => chain.id === id)
  if (own) return toChain(own)
  // A fork shares its id with a real chain, and must not stand in for that.
  return id === sandboxChain?.id && !sandbox?.chain.fork
    ? sandboxChain
    : knownChains.find((chain) => chain.id === id)
}

export function chainName(id: number): string {
  return chainById(id)?.name ?? `Chain ${id}`
}

/** What a chain id means at a place. A fork has a name of its own, and no explorer. */
export function chainAt(
  place: Place,
  id: number,
): Pick<Chain, 'name' | 'nativeCurrency' | 'blockExplorers'> | undefined {
  const real = chainById(id)
  if (!isFork(place)) return real
  const symbol = real?.nativeCurrency.symbol ?? 'ETH'
  const name = `Fork of ${real?.name ?? `chain ${id}`}`
  return { name, nativeCurrency: { name: symbol, symbol, decimals: 18 } }
}

export function chainNameAt(place: Place, id: number): string {
  return chainAt(place, id)?.name ?? chainName(id)
}

export function useChain(id: number | undefined): Chain | undefined {
  const custom = useStore(settings, ({ chains }) => chains)
  return id === undefined ? undefined : chainById(id, custom)
}
