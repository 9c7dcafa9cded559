import { messageOf, PlaygroundError } from '../base/errors.ts'
import { type CommitRecord, withAnswersOf } from './commit-record.ts'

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

type Trail = NonNullable<CommitRecord['trail']>

/** Each moment holds every step, so a fixed number of them keeps a record linear in its batch. */
const longestTrail = 20

/** Drops the moments that lasted least, which a replay would hardly show. The first and last stay. */
function thinned(trail: Trail): Trail {
  if (trail.length <= longestTrail) return trail
  const spans = trail.slice(1, -1).map(({ at }, index) => (trail[index + 2]?.at ?? at) - at)
  return thinned(trail.toSpliced(spans.indexOf(Math.min(...spans)) + 1, 1))
}

function revised(record: CommitRecord): CommitRecord {
  const { running, declined, notice, steps, trail = [] } = record
  const revision = record.revision + 1
  const progress = steps.map((step) => step.progress)
  const moment = { at: Date.now(), revision, running, declined, notice, progress }
  return { ...record, revision, trail: thinned([...trail, moment]) }
}

/** The record of what was asked of a wallet and what came of it. */
export class Journal {
  #store: JournalStore
  #onChange: (record: CommitRecord) => void
  /** Facts that could not be written yet, each with the stored revision that it was built on. */
  #unsaved = new Map<string, { record: CommitRecord; base: number }>()

  constructor(store: JournalStore, onChange: (record: CommitRecord) => void) {
    this.#store = store
    this.#onChange = onChange
  }

  /** Rejects unless the record is safely stored, so that nothing is done on an unsaved one. */
  async get(key: string): Promise<CommitRecord | undefined> {
    const stored = await this.#store.get(key).catch((cause) => Promise.reject(storageError(cause)))
    const unsaved = this.#unsaved.get(key)
    if (!unsaved) return stored
    // Writing over another tab's progress could mark a step that it has sent as untouched.
    const isOvertaken = stored && stored.revision !== unsaved.base
    return this.saveFact(isOvertaken ? withAnswersOf(unsaved.record, stored) : unsaved.record)
  }

  async all(): Promise<CommitRecord[]> {
    const records = await this.#store.all().catch((cause) => Promise.reject(storageError(cause)))
    return records.map((stored) => {
      const unsaved = this.#unsaved.get(stored.key)
      return unsaved ? withAnswersOf(unsaved.record, stored) : stored
    })
  }

  /** For what we are about to do. If it cannot be saved, it is forgotten and must not be done. */
  async saveIntent(record: CommitRecord): Promise<CommitRecord> {
    const next = revised(record)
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
      const kept = revised(record)
      const base = this.#unsaved.get(kept.key)?.base ?? record.revision
      this.#unsaved.set(kept.key, { record: kept, base })
      this.#onChange(kept)
      throw error
    }
  }
}
