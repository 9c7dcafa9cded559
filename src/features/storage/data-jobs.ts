import { type Database, openDatabase } from '#state/storage/database.ts'
import { readDataFile, writeDataFile } from './data-file.ts'
import { mergeDatabase } from './merge-database.ts'
import { refuseDuringCommit } from './open-sends.ts'
import { type HeldByPage, readDatabase } from './read-database.ts'

async function withDatabase<Result>(name: string, work: (db: Database) => Promise<Result>) {
  // The page's own connection hears of a clear or an upgrade too, and acts on it.
  const db = await openDatabase(name, () => {})
  return work(db).finally(() => db.close())
}

/**
 * All of an export or an import that grows with the data, for a worker to run. Only files and
 * summaries go in and out, since even copying the data to the page would hold it.
 */
export const dataJobs = {
  async write(databaseName: string, held: HeldByPage): Promise<Blob> {
    const data = await withDatabase(databaseName, (db) => readDatabase(db, held))
    return new Blob([writeDataFile(data)])
  },

  async read(file: Blob) {
    const { threads, journal, journeys, runs, recordings, drafts, settings } =
      await readDataFile(file)
    const places = new Map<string, number>()
    for (const { backendUrl } of threads) places.set(backendUrl, (places.get(backendUrl) ?? 0) + 1)
    return {
      /** The file on disk may change before the user agrees to what was shown. */
      copy: new Blob([await file.arrayBuffer()]),
      places: [...places].map(([url, count]) => ({ url, count })),
      counts: {
        journal: journal.length,
        journeys: journeys.length,
        runs: runs.length,
        recordings: recordings.length,
      },
      drafts,
      settings,
    }
  },

  async merge(databaseName: string, file: Blob): Promise<void> {
    const data = await readDataFile(file)
    await withDatabase(databaseName, async (db) => {
      await refuseDuringCommit(db)
      await mergeDatabase(db, data)
    })
  },
}

export type DataJobs = typeof dataJobs
export type ReadFile = Awaited<ReturnType<DataJobs['read']>>
