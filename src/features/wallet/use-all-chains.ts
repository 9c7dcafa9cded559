import type { Chain } from 'viem'
import { useStore } from 'zustand'
import { knownChains } from '#core/base/known-chains.ts'
import { usePlayground } from '#state/use-playground.ts'

export function useAllChains(): Chain[] {
  const { settings, chains } = usePlayground()
  const custom = useStore(settings, (state) => state.chains)
  const ids = [...(chains.sandbox ? [chains.sandbox] : []), ...knownChains, ...custom].map(
    ({ id }) => id,
  )
  return [...new Set(ids)].flatMap(
    (id) => chains.byId(id) ?? (id === chains.sandbox?.id ? chains.sandbox : []),
  )
}
