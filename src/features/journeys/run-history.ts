import { useEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import type { SavedRun } from '#state/storage/database.ts'
import type { PageStorage } from '#state/storage/storage.ts'
import { usePlayground } from '#state/use-playground.ts'

const latestFirst = (runs: ReadonlyMap<string, SavedRun>) =>
  [...runs.values()].sort((a, b) => b.run.startedAt - a.run.startedAt)

/** Finished runs of every journey, latest first. */
export function useRunHistory(): SavedRun[] {
  const { runs } = usePlayground().storage
  useEffect(() => void runs.load(), [runs])
  const all = useStore(runs)
  return useMemo(() => latestFirst(all), [all])
}

export async function forgetRuns({ runs }: PageStorage, journeyId: string): Promise<void> {
  await runs.load()
  for (const [id, saved] of runs.getState()) if (saved.journeyId === journeyId) void runs.delete(id)
}
