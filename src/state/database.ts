import { type DBSchema, type IDBPDatabase, openDB } from 'idb'
import * as z from 'zod/mini'
import { protocols } from '#core/backend/protocols.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import type { Outgoing } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import type { CommitRecord } from '#core/transactions/commit-record.ts'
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

let opened: Promise<IDBPDatabase<Schema>> | undefined

async function open() {
  try {
    return await openDB<Schema>('aomi-playground', storeVersion, {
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
      // A newer playground in another tab is waiting to migrate.
      blocking: (_current, _wanted, event) => (event.target as IDBDatabase).close(),
    })
  } catch (error) {
    throw error instanceof DOMException && error.name === 'VersionError' ? newerDataError() : error
  }
}

export function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= open()
  return opened
}
