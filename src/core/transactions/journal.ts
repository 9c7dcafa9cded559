import type { Hash } from 'viem'
import { messageOf, PlaygroundError } from '../errors.ts'
import type { CommitRecord } from './commit-record.ts'

/** Durable storage that every tab shares. */
export interface JournalStore {
  get(key: string): Promise<CommitRecord | undefined>
  put(record: CommitRecord): Promise<void>
  all(): Promise<CommitRecord[]>
}

function storageError(cause: unknown): PlaygroundError {
  return new PlaygroundError('storage', 'The commit journal cannot be saved in this browser.', {
    hint: 'No wallet opens without it. Free some space or allow site data, and keep this tab open.',
    detail: messageOf(cause),
    cause,
  })
}

/** The record of what was asked of a wallet and what came of it. */
export class Journal {
  #store: JournalStore
  #onChange: (record: CommitRecord) => void
  /** Facts that could not be written yet. They stand in for the stored record until they are. */
  #unsaved = new Map<string, CommitRecord>()

  constructor(store: JournalStore, onChange: (record: CommitRecord) => void) {
    this.#store = store
    this.#onChange = onChange
  }

  /** Rejects unless the record is safely stored, so that nothing is done on an unsaved one. */
  async get(key: string): Promise<CommitRecord | undefined> {
    const unsaved = this.#unsaved.get(key)
    const stored = await this.#store.get(key).catch((cause) => Promise.reject(storageError(cause)))
    if (!unsaved) return stored
    return this.saveFact({
      ...unsaved,
      revision: Math.max(unsaved.revision, stored?.revision ?? 0),
    })
  }

  async all(): Promise<CommitRecord[]> {
    return (await this.#store.all()).map((record) => this.#unsaved.get(record.key) ?? record)
  }

  async hasHash(hash: Hash): Promise<boolean> {
    return (await this.all()).some(({ steps }) => steps.some((s) => s.progress.hash === hash))
  }

  /** For what we are about to do. If it cannot be saved, it is forgotten and must not be done. */
  async saveIntent(record: CommitRecord): Promise<CommitRecord> {
    const next = { ...record, revision: record.revision + 1 }
    await this.#store.put(next).catch((cause) => Promise.reject(storageError(cause)))
    this.#unsaved.delete(next.key)
    this.#onChange(next)
    return next
  }

  /** For what has happened. If it cannot be saved, it is still shown, and saved at the next `get`. */
  async saveFact(record: CommitRecord): Promise<CommitRecord> {
    try {
      return await this.saveIntent(record)
    } catch (error) {
      const kept = { ...record, revision: record.revision + 1 }
      this.#unsaved.set(kept.key, kept)
      this.#onChange(kept)
      throw error
    }
  }
}
