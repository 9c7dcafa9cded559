import type { Chain } from 'viem'
import { useStore } from 'zustand'
import { knownChains } from '#core/known-chains.ts'
import { chainById, sandboxChain } from '#state/chains.ts'
import { settings } from '#state/settings.ts'

export function useAllChains(): Chain[] {
  const custom = useStore(settings, ({ chains }) => chains)
  const ids = [...(sandboxChain ? [sandboxChain] : []), ...knownChains, ...custom].map(
    ({ id }) => id,
  )
  return [...new Set(ids)].flatMap(
    (id) => chainById(id, custom) ?? (id === sandboxChain?.id ? sandboxChain : []),
  )
}
