import { useIsFork } from '#state/use-playground.ts'
import type { Place } from '#state/wallet/chains.ts'
import { useWorkspace } from '#state/workspace.ts'

/** Where the cards on screen come from. A recording says for itself whether that was a fork. */
export function useCardPlace(): Place & { fork: boolean } {
  const { backendUrl, info, recording } = useWorkspace()
  const place = recording
    ? { backendUrl: '', fork: recording.chains.some(({ fork }) => fork) }
    : { backendUrl, fork: info?.fork }
  return { ...place, fork: useIsFork(place) }
}
