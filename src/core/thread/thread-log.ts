import { stringifyJson } from '../base/json.ts'
import type { Entry, LogChunk, ThreadEvent } from './events.ts'
import { LogPacker } from './log-packer.ts'
import type { RequestStep } from './request.ts'
import {
  emptyThread,
  isActive,
  type Moment,
  simulationKey,
  type Thread,
  type Turn,
} from './thread.ts'

type Table = Exclude<keyof Thread, 'title'>
type RowOf<Name extends Table> = Thread[Name] extends ReadonlyMap<string, infer Row> ? Row : never

/** Folds events into a `Thread`. Its indexes stay here, so an event costs no search of history. */
export class ThreadLog {
  thread: Thread = emptyThread
  /** Everything that was news, in order. A recording is made of it. */
  readonly history: LogChunk[] = []
  #packer = new LogPacker()
  #seenIds = new Set<string>()
  #turnOfEntry = new Map<string, string>()
  #removed = new Set<string>()
  #latestTurnId: string | undefined
  /** Tables already copied during this `apply`, and so safe to change in place. */
  #copied = new Set<Table>()

  /** Returns what was news, which is all that needs storing. */
  apply(chunks: readonly LogChunk[]): LogChunk[] {
    this.#copied.clear()
    for (const { events } of chunks) this.#packer.learn(events)
    const news = chunks
      .map(({ receivedAt, events }) => ({
        receivedAt,
        events: events
          .map((event) => this.#packer.unpack(event))
          .filter((event) => this.#applyOnce(event, receivedAt))
          .map((event) => this.#packer.pack(event)),
      }))
      .filter(({ events }) => events.length > 0)
    for (const chunk of news) this.history.push(chunk)
    return news
  }

  #applyOnce(event: ThreadEvent, now: number): boolean {
    if (event.id !== undefined) {
      if (this.#seenIds.has(event.id)) return false
      this.#seenIds.add(event.id)
    }
    switch (event.type) {
      case 'turn': {
        if (this.#removed.has(event.turnId)) return true
        const turn = this.#turn(event.turnId, now)
        // A protocol that knows only busy and idle calls every ended turn complete.
        const hasEnded = turn.state !== undefined && !isActive(turn)
        if (turn.state === event.state || (hasEnded && event.state === 'complete'))
          return event.id !== undefined
        const next = { ...turn, state: event.state, cause: event.cause ?? turn.cause }
        return this.#put('turns', turn.id, {
          ...next,
          ...withMoment(turn, event.at, { state: event.state }),
          endedAt: isActive(next) ? undefined : (turn.endedAt ?? now),
        })
      }
      case 'title':
        this.thread = { ...this.thread, title: event.title }
        return true
      case 'remove':
        return this.#remove(event.keys, event.turnIds)
      case 'staged':
        return this.#put('staged', event.staged.id, {
          ...event.staged,
          turnId: event.turnId ?? this.#latestTurnId,
          stepsBefore:
            this.thread.staged.get(event.staged.id)?.stepsBefore ?? this.thread.steps.size,
        })
      case 'unstaged':
        for (const id of event.stageIds) {
          const item = this.thread.staged.get(id)
          if (item) this.#put('staged', id, { ...item, fate: event.reason })
        }
        return true
      case 'staged-only': {
        const dropped = [...this.thread.staged.values()].filter(
          ({ id, fate }) => !fate && !event.stageIds.includes(id),
        )
        for (const item of dropped) this.#put('staged', item.id, { ...item, fate: 'discarded' })
        return dropped.length > 0
      }
      case 'step':
        return this.#upsertStep(event.step, event.direct === true)
      case 'simulation': {
        const key = simulationKey(event.cardKey, event.simulation.fingerprint)
        return this.#put('simulations', key, event.simulation)
      }
      case 'facts': {
        const known = this.thread.facts.get(`${event.chainId}`) ?? {}
        const merged = { ...known, ...event.facts }
        const isNews = !isEqual(merged, known)
        return isNews && this.#put('facts', `${event.chainId}`, merged)
      }
      case 'description': {
        const isNews = !isEqual(event.description, this.thread.descriptions.get(event.key))
        return isNews && this.#put('descriptions', event.key, event.description)
      }
      case 'outcome': {
        const { requestId, revision } = event.outcome
        const known = this.thread.outcomes.get(requestId)?.revision ?? -1
        return revision > known && this.#put('outcomes', requestId, event.outcome)
      }
      case 'wallet':
        return true
      default:
        return this.#upsertEntry(event, now)
    }
  }

  #upsertEntry(entry: Entry, now: number): true {
    const startsTurn = isUserMessage(entry)
    // A later result stays with its call, even when it arrives in another turn.
    const home = this.#turnOfEntry.get(entry.key)
    // An edited prompt may keep its key while its old turn is removed.
    const hasMoved = startsTurn && this.#removed.has(home ?? '')
    const turnId =
      (hasMoved ? undefined : home) ??
      entry.turnId ??
      (startsTurn ? undefined : this.#latestTurnId) ??
      `turn:${entry.key}`
    if (this.#removed.has(entry.key) || this.#removed.has(turnId)) return true

    const turn = this.#turn(turnId, now)
    const index = turn.entries.findIndex(({ key }) => key === entry.key)
    const known = turn.entries[index]
    this.#turnOfEntry.set(entry.key, turnId)
    let entries: Entry[]
    if (known) entries = turn.entries.with(index, mergeEntry(known, entry))
    // The prompt can be stored after the App's first words, and still reads first.
    else if (startsTurn && !turn.entries.some(isUserMessage)) entries = [entry, ...turn.entries]
    else entries = [...turn.entries, entry]
    const state = 'status' in entry ? entry.status : undefined
    const timed = withMoment(turn, entry.at, { key: entry.key, state })
    return this.#put('turns', turnId, { ...turn, entries, ...timed })
  }

  #upsertStep(step: RequestStep, direct: boolean): boolean {
    const known = this.thread.steps.get(step.id)
    if (!known) return this.#put('steps', step.id, step)
    const wins = step.version > known.version || (direct && step.version === known.version)
    const newest = wins ? step : known
    const followUps = [newest.followUp, step.followUp, known.followUp].filter((f) => !!f)
    const merged = {
      ...newest,
      ...stillKnown(known, newest),
      turnId: known.turnId ?? step.turnId,
      followUp: followUps.toSorted((a, b) => b.revision - a.revision)[0],
    }
    const unchanged = Object.entries(merged).every(([field, value]) =>
      isEqual(value, known[field as keyof RequestStep]),
    )
    return !unchanged && this.#put('steps', step.id, merged)
  }

  #remove(keys: string[], turnIds: string[]): true {
    for (const name of [...keys, ...turnIds]) this.#removed.add(name)
    for (const id of turnIds) this.#writable('turns').delete(id)
    for (const key of keys) {
      const turn = this.thread.turns.get(this.#turnOfEntry.get(key) ?? '')
      if (!turn) continue
      this.#put('turns', turn.id, { ...turn, entries: turn.entries.filter((e) => e.key !== key) })
    }
    return true
  }

  #turn(id: string, now: number): Turn {
    const known = this.thread.turns.get(id)
    if (!known) this.#latestTurnId = id
    return known ?? { id, startedAt: now, entries: [] }
  }

  #put<Name extends Table>(name: Name, key: string, row: RowOf<Name>): true {
    this.#writable(name).set(key, row)
    return true
  }

  #writable<Name extends Table>(name: Name): Map<string, RowOf<Name>> {
    if (!this.#copied.has(name)) {
      this.#copied.add(name)
      this.thread = { ...this.thread, [name]: new Map<string, unknown>(this.thread[name]) }
    }
    return this.thread[name] as Map<string, RowOf<Name>>
  }
}

const isEqual = (a: unknown, b: unknown) => a === b || stringifyJson(a) === stringifyJson(b)

/** A backend may stop describing a step once it is past signing. Its card must not fall apart. */
function stillKnown(known: RequestStep, next: RequestStep): Partial<RequestStep> {
  const isPastSigning = next.state !== 'queued' && next.state !== 'open'
  if (!isPastSigning || next.review || next.payload.kind !== 'unsupported') return {}
  const { requestId, index, count, label, payload, review } = known
  return { requestId, index, count, label, payload, review }
}

/** A time of zero is a backend's way to give none. */
function withMoment({ moments = [] }: Turn, at: number | undefined, what: Omit<Moment, 'at'>) {
  return at ? { moments: [...moments, { at, ...what }] } : {}
}

function isUserMessage(entry: Entry): boolean {
  return entry.type === 'message' && entry.sender === 'user'
}

/** A revision of a call or a sub-agent carries only what changed. Anything else is replaced. */
function mergeEntry(known: Entry, next: Entry): Entry {
  if (known.type !== next.type || (next.type !== 'tool' && next.type !== 'task')) return next
  const given = Object.entries(next).filter(([, value]) => value !== undefined)
  return { ...known, error: undefined, ...Object.fromEntries(given), at: known.at } as Entry
}
