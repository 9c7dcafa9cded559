import { randomUUID } from 'node:crypto'
import type { Entry, Thread } from '../engine/thread.ts'
import { ApiError } from './api-error.ts'
import { commitViews } from './commit-view.ts'
import { messageCommitView } from './message-commit-view.ts'
import { wireEvent } from './wire-event.ts'

const pageSize = 50
const feeds = new WeakMap<Thread, Feed>()

/** A thread's log in pages. A position counts the entries already read. */
export class Feed {
  readonly thread: Thread
  readonly #actedOut = new Set<Entry>()
  /** Cursors from another epoch have expired, those of an earlier run of the sandbox included. */
  #epoch = randomUUID()

  private constructor(thread: Thread) {
    this.thread = thread
  }

  static of(thread: Thread) {
    const feed = feeds.get(thread) ?? new Feed(thread)
    feeds.set(thread, feed)
    return feed
  }

  /** Undefined when the cursor has expired. */
  locate(cursor: string | null | undefined) {
    if (!cursor) return 0
    const text = Buffer.from(cursor, 'base64url').toString()
    const [, epoch, position, threadId] = /^(\S+) (\d+) (.+)$/s.exec(text) ?? []
    if (threadId !== this.thread.id) {
      throw new ApiError(400, 'invalid_cursor', "That is not one of this session's cursors.")
    }
    return epoch === this.#epoch ? Number(position) : undefined
  }

  seek(cursor: string | undefined) {
    const position = this.locate(cursor)
    if (position !== undefined) return position
    throw new ApiError(410, 'cursor_expired', 'Read again without a cursor.')
  }

  /** A disruption strikes once, at the first reader to reach it, however late that reader is. */
  takeDisruption(position: number) {
    const entry = this.thread.log[position]
    if (entry?.kind !== 'disruption' || this.#actedOut.has(entry)) return undefined
    this.#actedOut.add(entry)
    if (entry.disruption === 'expire-cursors') this.#epoch = randomUUID()
    return entry.disruption
  }

  /** Changes whenever a Commit does. Commits travel beside the events, outside their sequence. */
  commitsStamp() {
    const { batches, signatureRequests } = this.thread
    return [
      ...batches.map(({ steps, followUp }) => `${steps.map(({ version }) => version)} ${followUp}`),
      ...signatureRequests.map(({ version, followUp }) => `${version} ${followUp}`),
    ].join()
  }

  read(position: number) {
    const { id, log, batches, signatureRequests } = this.thread
    const ahead = log.slice(position, position + pageSize)
    const stop = ahead.findIndex((each) => each.kind === 'disruption' && !this.#actedOut.has(each))
    const entries = stop < 0 ? ahead : ahead.slice(0, stop)
    const next = position + entries.length
    const page = {
      session_id: id,
      cursor: Buffer.from(`${this.#epoch} ${next} ${id}`).toString('base64url'),
      events: entries.flatMap((entry, index) => wireEvent(entry, position + index + 1) ?? []),
      has_more: next < log.length,
      commits: [...batches.flatMap(commitViews), ...signatureRequests.map(messageCommitView)],
    }
    return { page, next }
  }
}
