import * as z from 'zod/mini'
import { fieldsOf } from '../../base/fields-of.ts'
import { asText } from '../../base/json.ts'
import { lenient, maybe } from '../../base/schemas.ts'
import type { LiveText, ThreadEvent, TurnState } from '../../thread/events.ts'
import { PendingList } from './pending-list.ts'
import { numbersSchema, Transcript } from './transcript.ts'
import { readPending } from './user-state.ts'

/** How long after a callback the App may take to wake before we call its turn over. */
const wakeMs = 8000

export const snapshotSchema = z.object({
  messages: maybe(z.array(z.unknown())),
  system_events: lenient(z.array(z.unknown())),
  title: lenient(z.string()),
  is_processing: maybe(z.boolean()),
  user_state: z.optional(z.unknown()),
})
type Snapshot = z.infer<typeof snapshotSchema>

/** Diffs snapshots into events. Their ids come from the transcript, so a reload repeats nothing. */
export class SnapshotReader {
  readonly transcript = new Transcript()
  readonly pendingList = new PendingList(this.transcript)
  isProcessing = false
  #title: string | undefined
  #turnsStarted = 0
  /** `isRunning` is what we last said of it. After a reload the log may hold either. */
  #latest: { id: string; since: number; isRunning?: boolean } | undefined
  #ending: TurnState = 'complete'

  /** The next snapshot that shows no work ends the turn as stopped. */
  expectInterrupt(): void {
    this.#ending = 'interrupted'
  }

  read(snapshot: Snapshot): { events: ThreadEvent[]; liveText: LiveText | undefined } {
    const { messages = [], system_events = [], title, is_processing = false } = snapshot
    this.isProcessing = is_processing
    const { events: entries, liveText } = this.transcript.read(messages, is_processing, (number) =>
      this.pendingList.requestIdOf(number),
    )
    const turnId = this.transcript.turns.at(-1)?.id
    const events = [
      ...this.#startTurns(),
      ...entries,
      ...system_events.flatMap((event) => this.readSystemEvent(event)),
      ...(snapshot.user_state
        ? this.pendingList.read(readPending(snapshot.user_state), turnId)
        : []),
      ...this.#settleLatestTurn(),
    ]
    if (title && title !== this.#title) events.push({ type: 'title', id: `title:${title}`, title })
    this.#title = title
    return { events, liveText }
  }

  /** For an event in a snapshot, which no other reader will get, or on the side channel. */
  readSystemEvent(wire: unknown): ThreadEvent[] {
    const { InlineCall, SystemError, SystemNotice } = fieldsOf(wire)
    const { type, payload } = fieldsOf(InlineCall)
    if (type === 'wallet_tx_request') {
      const numbers = numbersSchema.safeParse(
        fieldsOf(fieldsOf(payload).args ?? payload).tx_ids,
      ).data
      if (numbers?.length) this.pendingList.ask(numbers)
    }
    const said = SystemError ?? SystemNotice
    if (said === undefined) return []
    if (SystemError !== undefined) this.#ending = 'failed'
    const text = asText(said)
    const turnId = this.transcript.turns.at(-1)?.id
    return [
      {
        type: 'message',
        key: crypto.randomUUID(),
        turnId,
        sender: SystemError ? 'error' : 'notice',
        text,
      },
    ]
  }

  #startTurns(): ThreadEvent[] {
    const events: ThreadEvent[] = []
    for (const { id, cause } of this.transcript.turns.slice(this.#turnsStarted)) {
      if (this.#latest) {
        // An error that came after a turn's end belongs neither to it nor to the next.
        const state = this.#latest.isRunning ? this.#ending : 'complete'
        events.push({ type: 'turn', turnId: this.#latest.id, state })
        this.#ending = 'complete'
      }
      events.push({ type: 'turn', id: `${id}:start`, turnId: id, state: 'running', cause })
      this.#latest = { id, since: Date.now() }
    }
    this.#turnsStarted = this.transcript.turns.length
    return events
  }

  /** A turn that has ended can run again, when an asynchronous tool wakes the App. */
  #settleLatestTurn(): ThreadEvent[] {
    const latest = this.#latest
    const turn = this.transcript.turns.at(-1)
    if (!latest || !turn || this.isProcessing === latest.isRunning) return []
    const mayYetWake = turn.cause && !turn.hasOutput && Date.now() - latest.since < wakeMs
    if (!this.isProcessing && mayYetWake && this.#ending === 'complete') return []
    latest.isRunning = this.isProcessing
    const state = this.isProcessing ? 'running' : this.#ending
    if (!this.isProcessing) this.#ending = 'complete'
    return [{ type: 'turn', turnId: latest.id, state }]
  }
}
