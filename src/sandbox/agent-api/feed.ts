import { randomUUID } from 'node:crypto'
import type { Thread } from '../engine/thread.ts'
import { ActionLog, type WireEntry } from './action-log.ts'
import { ApiError } from './api-error.ts'
import { commitView } from './commit-view.ts'
import type { Generation } from './generations.ts'
import { messageCommitView } from './message-commit-view.ts'
import { wireEvent } from './wire-event.ts'

const pageSize = 50
const feeds = new WeakMap<Thread, Feed>()

/** A thread's log in pages. A position counts the entries already read. */
export class Feed {
  readonly thread: Thread
  readonly actions: ActionLog | undefined
  readonly #generation: Generation
  readonly #actedOut = new Set<WireEntry>()
  /** Cursors from another epoch have expired, those of an earlier run of the sandbox included. */
  #epoch = randomUUID()

  private constructor(thread: Thread, generation: Generation) {
    this.thread = thread
    this.#generation = generation
    const { actions } = generation
    this.actions = actions === 'none' ? undefined : new ActionLog(thread, actions === 'direct')
  }

  static of(thread: Thread, generation: Generation) {
    const feed = feeds.get(thread) ?? new Feed(thread, generation)
    feeds.set(thread, feed)
    return feed
  }

  get log(): WireEntry[] {
    return this.actions?.entries ?? this.thread.log
  }

  /** The turn that is running, or waiting for an Action's result. */
  get openTurnId() {
    return this.actions?.openTurnId ?? this.thread.activeTurn?.id
  }

  interrupt() {
    this.thread.activeTurn?.interrupt()
    const waiting = this.actions?.openTurnId
    if (waiting) this.actions?.interrupt(waiting)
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
    const entry = this.log[position]
    if (entry?.kind !== 'disruption' || this.#actedOut.has(entry)) return undefined
    this.#actedOut.add(entry)
    if (entry.disruption === 'expire-cursors') this.#epoch = randomUUID()
    return entry.disruption
  }

  /** A stamp for each Commit, which changes when it does. They travel outside the events' sequence. */
  #commits() {
    if (!this.#generation.commits) return []
    const { batches, signatureRequests } = this.thread
    return [
      ...batches.flatMap((batch) =>
        batch.steps.map((step) => ({
          stamp: `${step.id} ${step.version} ${batch.followUp}`,
          view: () => commitView(batch, step),
        })),
      ),
      ...signatureRequests.map((request) => ({
        stamp: `${request.id} ${request.version} ${request.followUp}`,
        view: () => messageCommitView(request),
      })),
    ]
  }

  commitsStamp() {
    return `${this.#commits().map(({ stamp }) => stamp)}`
  }

  /** Leaves out the Commits that have not changed since the reader's `commitsStamp`. */
  read(position: number, commitsStamp = '') {
    const { id } = this.thread
    const known = new Set(commitsStamp.split(','))
    const { log } = this
    const ahead = log.slice(position, position + pageSize)
    const stop = ahead.findIndex((each) => each.kind === 'disruption' && !this.#actedOut.has(each))
    const entries = stop < 0 ? ahead : ahead.slice(0, stop)
    const next = position + entries.length
    const page = {
      session_id: id,
      cursor: Buffer.from(`${this.#epoch} ${next} ${id}`).toString('base64url'),
      events: entries.flatMap(
        (entry, index) => wireEvent(entry, position + index + 1, this.#generation) ?? [],
      ),
      has_more: next < log.length,
      ...(this.#generation.commits && {
        commits: this.#commits().flatMap(({ stamp, view }) => (known.has(stamp) ? [] : view())),
      }),
    }
    return { page, next }
  }
}
