import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'

/** The latest press of Run, in this tab or another. */
export function useRound() {
  const { journeys } = usePlayground()
  const { waiting, ...round } = useStore(journeys.round)
  const isRunning = useStore(journeys.isRunning)
  return {
    ...round,
    isRunning,
    waiting: isRunning ? waiting : [],
    dropped: isRunning ? 0 : waiting.length,
  }
}
