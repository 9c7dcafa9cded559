import { createStore } from 'zustand/vanilla'
import { redact } from '#core/redact.ts'
import { database, type SavedRun } from '#state/database.ts'
import { reportStorageProblem } from '#state/storage-problem.ts'

const runsKept = 50

/** Finished runs of every journey, latest first. */
export const runHistory = createStore<SavedRun[]>(() => [])

const latestFirst = (a: SavedRun, b: SavedRun) => b.run.startedAt - a.run.startedAt

const loaded = database()
  .then(async (db) => runHistory.setState((await db.getAll('runs')).sort(latestFirst), true))
  .catch(reportStorageProblem)

async function change(
  journeyId: string,
  added: SavedRun[],
  pickDropped: (runs: SavedRun[]) => SavedRun[],
) {
  await loaded
  const all = [...added, ...runHistory.getState()]
  const dropped = pickDropped(all.filter((saved) => saved.journeyId === journeyId))
  runHistory.setState(
    all.filter((saved) => !dropped.includes(saved)),
    true,
  )
  try {
    const { store, done } = (await database()).transaction('runs', 'readwrite')
    // Another tab may have stored runs that this one has not seen.
    const stored = await store.index('journey').getAll(journeyId)
    const stale = pickDropped([...added, ...stored.sort(latestFirst)])
    await Promise.all([
      ...added.map((saved) => store.put(saved)),
      ...stale.map(({ id }) => store.delete(id)),
      done,
    ])
  } catch (error) {
    reportStorageProblem(error)
  }
}

/** The oldest runs make room, but never those of the batch that is under way. */
export function keepRun(saved: SavedRun, secrets: (string | undefined)[]): Promise<void> {
  return change(saved.journeyId, [{ ...saved, run: redact(saved.run, secrets) }], (runs) =>
    runs.slice(runsKept).filter(({ batchAt }) => batchAt !== saved.batchAt),
  )
}

export function forgetRuns(journeyId: string): Promise<void> {
  return change(journeyId, [], (runs) => runs)
}
