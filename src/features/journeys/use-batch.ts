import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'

/** The latest press of Run, in this tab or another. */
export function useBatch() {
  const { journeys } = usePlayground()
  const { waiting, ...batch } = useStore(journeys.batch)
  const isRunning = useStore(journeys.isRunning)
  return {
    ...batch,
    isRunning,
    waiting: isRunning ? waiting : [],
    dropped: isRunning ? 0 : waiting.length,
  }
}
