import { type DBSchema, type IDBPDatabase, openDB } from 'idb'
import * as z from 'zod/mini'
import type { CommitRecord } from '#core/commit/commit-record.ts'
import type { Outgoing } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import { protocols } from '#core/thread/protocols.ts'
import type { savedRunSchema, savedTextSchema } from './saved-schemas.ts'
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
  /** More is to come: by itself, or once the user has been to the wallet. */
  activity: z.optional(z.enum(['running', 'wallet'])),
  updatedAt: z.number(),
})
export type ThreadInfo = z.infer<typeof threadInfoSchema>

export type SavedText = z.infer<typeof savedTextSchema>
export type SavedRun = z.infer<typeof savedRunSchema>

export interface Schema extends DBSchema {
  threads: { key: string; value: ThreadInfo }
  log: { key: number; value: { threadId: string; chunks: LogChunk[] }; indexes: { thread: string } }
  cursors: { key: string; value: string }
  outbox: { key: string; value: Outgoing }
  journal: { key: string; value: CommitRecord }
  journeys: { key: string; value: SavedText }
  recordings: { key: string; value: SavedText }
  runs: { key: string; value: SavedRun; indexes: { journey: string } }
  /** Files of a registry of descriptors, by URL. */
  descriptors: { key: string; value: string }
}

export type Database = IDBPDatabase<Schema>

export async function openDatabase(
  name: string,
  onClosed: (reason: 'cleared' | 'upgraded' | 'lost') => void,
): Promise<Database> {
  try {
    return await openDB<Schema>(name, storeVersion, {
      upgrade(db, from) {
        if (from < 2) db.createObjectStore('descriptors')
        // Otherwise later versions add only optional fields, so the rows stay as they are.
        if (from > 0) return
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
        onClosed(wanted === null ? 'cleared' : 'upgraded')
      },
      terminated: () => onClosed('lost'),
    })
  } catch (error) {
    throw error instanceof DOMException && error.name === 'VersionError' ? newerDataError() : error
  }
}
