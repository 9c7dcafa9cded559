import type { PinnedSource } from '../chain/open-source.ts'
import type { Deck } from './deck.ts'
import { recordSource } from './record-source.ts'
import { replaySource } from './replay-source.ts'

function openRecorders({ tape }: Deck) {
  const byChain = new Map<number, ReturnType<typeof recordSource>>()
  return {
    byChain,
    close() {
      for (const [chainId, recorder] of byChain) {
        const taped = recorder.taped()
        if (taped) tape.sources = { ...tape.sources, [chainId]: taped }
      }
    },
  }
}

/** What a recorded or replayed run's fork reads from. Nothing, where that chain is no fork. A replay never uses `live`. */
export function tapedSource(
  deck: Deck,
  chainId: number,
  live: PinnedSource | undefined,
): PinnedSource | undefined {
  if (deck.mode === 'replay') {
    const taped = deck.tape.sources?.[chainId]
    const onGap = (read: string) => deck.gaps.add(`${read} on chain ${chainId}`)
    return taped && replaySource(taped, chainId, onGap)
  }
  if (!live) return undefined
  const { byChain } = deck.part(openRecorders)
  const recorder = byChain.get(chainId) ?? recordSource(live, chainId)
  byChain.set(chainId, recorder)
  return recorder
}
