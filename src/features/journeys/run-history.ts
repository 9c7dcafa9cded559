import { useEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import type { SavedRun } from '#state/storage/database.ts'
import type { PageStorage } from '#state/storage/storage.ts'
import { usePlayground } from '#state/use-playground.ts'

const runsKept = 50

const latestFirst = (runs: ReadonlyMap<string, SavedRun>) =>
  [...runs.values()].sort((a, b) => b.run.startedAt - a.run.startedAt)

/** Finished runs of every journey, latest first. */
export function useRunHistory(): SavedRun[] {
  const { runs } = usePlayground().storage
  useEffect(() => void runs.load(), [runs])
  const all = useStore(runs)
  return useMemo(() => latestFirst(all), [all])
}

async function runsOf({ runs }: PageStorage, id: string) {
  await runs.load()
  return latestFirst(runs.getState()).filter(({ journeyId }) => journeyId === id)
}

/** The oldest runs make room, but never those of the round that is under way. */
export async function keepRun(storage: PageStorage, saved: SavedRun): Promise<void> {
  const oldest = (await runsOf(storage, saved.journeyId)).slice(runsKept - 1)
  for (const { id, batchAt } of oldest) if (batchAt !== saved.batchAt) void storage.runs.delete(id)
  await storage.runs.put(saved)
}

export async function forgetRuns(storage: PageStorage, journeyId: string): Promise<void> {
  for (const { id } of await runsOf(storage, journeyId)) void storage.runs.delete(id)
}
