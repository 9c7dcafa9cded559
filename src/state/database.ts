import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from 'idb'
import * as z from 'zod/mini'
import { protocols } from '#core/backend/protocols.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import type { Outgoing } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import type { CommitRecord } from '#core/transactions/commit-record.ts'
import { erasePersisted } from './persisted-store.ts'
import { reportStorageProblem } from './storage-problem.ts'
import { newerDataError, storeVersion } from './store-version.ts'

export const threadInfoSchema = z.object({
  /** A local alias. Unlike the session id, it is safe in a URL. */
  id: z.string(),
  backendUrl: z.string(),
  protocol: z.enum(protocols),
  sessionId: z.string(),
  /** The user who started it. Nobody else's token is ever used for it. */
  ownerId: z.string(),
  /** Absent for a thread that was started elsewhere, since a backend does not say. */
  app: z.optional(z.string()),
  /** What `app` stood for when the thread began. */
  target: z.optional(z.object({ name: z.optional(z.string()), id: z.optional(z.string()) })),
  /** It has been on a fork, so no wallet may ever sign for it. */
  fork: z.optional(z.boolean()),
  title: z.string(),
  /** The user chose the title, so the backend's no longer replaces it. */
  renamed: z.optional(z.boolean()),
  /** The backend has this thread, so there is something to follow. */
  started: z.boolean(),
  updatedAt: z.number(),
})
export type ThreadInfo = z.infer<typeof threadInfoSchema>

export interface SavedJourney {
  id: string
  name: string
  /** Exactly as it was written, comments and faults included. */
  text: string
  createdAt: number
}

/** A recording that the user has opened, as the text of its file. */
export interface SavedRecording {
  id: string
  name: string
  text: string
  createdAt: number
}

/** A run, with what it may be compared by. */
export interface SavedRun {
  id: string
  journeyId: string
  textDigest: string
  backendUrl: string
  /** The App's name or id, as chosen. */
  app: string
  /** When Run was pressed. Its repeats and models share it. */
  batchAt: number
  wasStopped: boolean
  run: JourneyRun
}

interface Schema extends DBSchema {
  threads: { key: string; value: ThreadInfo }
  log: { key: number; value: { threadId: string; chunks: LogChunk[] }; indexes: { thread: string } }
  cursors: { key: string; value: string }
  outbox: { key: string; value: Outgoing }
  journal: { key: string; value: CommitRecord }
  journeys: { key: string; value: SavedJourney }
  recordings: { key: string; value: SavedRecording }
  runs: { key: string; value: SavedRun; indexes: { journey: string } }
}

const name = 'aomi-playground'
const imports = new BroadcastChannel('aomi-playground:imports')
let opened: Promise<IDBPDatabase<Schema>> | undefined

imports.onmessage = () => location.reload()

/** Each tab does this for itself, since each has its own `sessionStorage` and its own memory. */
function startAfresh() {
  erasePersisted()
  location.replace(location.pathname)
}

async function open() {
  try {
    return await openDB<Schema>(name, storeVersion, {
      upgrade(db) {
        db.createObjectStore('threads', { keyPath: 'id' })
        db.createObjectStore('log', { autoIncrement: true }).createIndex('thread', 'threadId')
        db.createObjectStore('cursors')
        db.createObjectStore('outbox')
        db.createObjectStore('journal', { keyPath: 'key' })
        db.createObjectStore('journeys', { keyPath: 'id' })
        db.createObjectStore('recordings', { keyPath: 'id' })
        db.createObjectStore('runs', { keyPath: 'id' }).createIndex('journey', 'journeyId')
      },
      // Another tab is waiting to clear the store, or to migrate it.
      blocking(_current, wanted, event) {
        ;(event.target as IDBDatabase).close()
        if (wanted === null) return startAfresh()
        opened = undefined
        reportStorageProblem(newerDataError())
      },
      terminated() {
        opened = undefined
      },
    })
  } catch (error) {
    throw error instanceof DOMException && error.name === 'VersionError' ? newerDataError() : error
  }
}

export function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= open()
  return opened
}

/** Every tab reads the store anew, so that none goes on from what it held before. */
export function reloadTabs(): void {
  imports.postMessage(null)
  location.reload()
}

export async function clearEverything(): Promise<void> {
  // The closed connection stays in place, so that a late write fails and brings nothing back.
  ;(await opened?.catch(() => undefined))?.close()
  await deleteDB(name).catch((error) => {
    opened = undefined
    throw error
  })
  startAfresh()
}
