import { useIsFork } from '#state/use-playground.ts'
import type { Place } from '#state/wallet/chains.ts'
import { useWorkspace } from '#state/workspace.ts'

/** Where the live cards on screen come from. */
export function useCardPlace(): Place & { fork: boolean } {
  const { backendUrl, info } = useWorkspace()
  return { backendUrl, fork: useIsFork({ backendUrl, fork: info?.fork }) }
}
