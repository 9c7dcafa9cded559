import { randomUUID } from 'node:crypto'
import type { Entry, Thread } from '../engine/thread.ts'
import { type Action, actionFields, endOf, newAction, walletToolCall } from './action.ts'

/** An entry that only the generations with Actions have. */
type ActionEntry = Pick<Entry, 'id' | 'turnId' | 'at'> &
  ({ kind: 'action'; fields: object } | { kind: 'turn'; state: 'awaiting_action' })
export type WireEntry = Entry | ActionEntry

const isOpen = ({ state }: Action) => state === 'pending' || state === 'submitted'

/**
 * A thread's log, retold with Actions. The engine ends a turn when it asks the wallet, and answers
 * in another. With direct Actions the two are told as one turn that waits in between.
 */
export class ActionLog {
  readonly #thread: Thread
  readonly #isDirect: boolean
  readonly #entries: WireEntry[] = []
  readonly #actions: Action[] = []
  /** For each of the engine's follow-up turns that is still to begin, the Action it waits on. */
  readonly #awaited = new Map<string, Action>()
  readonly #resumed = new Map<string, string>()
  readonly #states = new Map<string, string>()
  #position = 0

  constructor(thread: Thread, isDirect: boolean) {
    this.#thread = thread
    this.#isDirect = isDirect
  }

  get entries() {
    this.#catchUp()
    return this.#entries
  }

  /** The turn that has not ended, though the engine may be idle. */
  get openTurnId() {
    this.#catchUp()
    return [...this.#states.keys()].find((turnId) => !this.#hasEnded(turnId))
  }

  find(id: string) {
    this.#catchUp()
    return this.#actions.find((action) => action.id === id)
  }

  /** Records the wallet's result, and returns the entry that tells of it. */
  resolve(action: Action, state: Action['state'], result: object) {
    action.result = result
    const entry = this.#revise(action, state)
    this.#setState(action.turnId, 'processing')
    this.#thread.notify()
    return entry
  }

  interrupt(turnId: string) {
    this.#catchUp()
    this.#setState(turnId, 'interrupted')
    this.#thread.notify()
  }

  #catchUp() {
    for (const entry of this.#thread.log.slice(this.#position)) {
      if (entry.kind === 'wallet-outcome' || entry.kind === 'signature-outcome') this.#settle()
      if (this.#isDirect) this.#retell(entry)
      else {
        this.#entries.push(entry)
        if (entry.kind === 'wallet-request') this.#open(entry, entry.turnId)
      }
    }
    this.#position = this.#thread.log.length
    this.#settle()
  }

  #retell(entry: Entry) {
    if (entry.kind === 'wallet-outcome' || entry.kind === 'signature-outcome') return
    const turnId = this.#resumed.get(entry.turnId) ?? entry.turnId
    this.#awaited.delete(entry.turnId)
    if (turnId !== entry.turnId && this.#hasEnded(turnId)) return

    if (entry.kind === 'turn') {
      const awaited = [...this.#awaited.values()].filter((action) => action.turnId === turnId)
      if (entry.state !== 'complete' || awaited.length === 0) this.#setState(turnId, entry.state)
      else if (awaited.some(({ state }) => state === 'pending')) {
        this.#setState(turnId, 'awaiting_action')
      }
    } else if (entry.kind === 'wallet-request' || entry.kind === 'signature-request') {
      this.#entries.push({ id: entry.id, at: entry.at, turnId, ...walletToolCall(entry) })
      this.#open(entry, turnId)
    } else if (entry.kind === 'text') {
      const key = entry.key.replace('broadcast-terminal', turnId)
      this.#entries.push({ ...entry, turnId, key })
    } else this.#entries.push({ ...entry, turnId })
  }

  #open(entry: Parameters<typeof newAction>[1], turnId: string) {
    const action = newAction(this.#thread, entry, { turnId, pointsToCommits: !this.#isDirect })
    this.#actions.push(action)
    this.#awaited.set(action.followUpId, action)
    this.#resumed.set(action.followUpId, turnId)
    this.#revise(action, 'pending')
  }

  #settle() {
    for (const action of this.#actions.filter(isOpen)) {
      const end = endOf(action)
      if (end) this.#revise(action, end)
    }
  }

  #revise(action: Action, state: Action['state']) {
    action.state = state
    action.revision += 1
    const entry = { ...stamp(action.turnId), kind: 'action', fields: actionFields(action) } as const
    return { entry, sequence: this.#entries.push(entry) }
  }

  #hasEnded(turnId: string) {
    return !['processing', 'awaiting_action'].includes(this.#states.get(turnId) ?? 'processing')
  }

  #setState(turnId: string, state: Extract<WireEntry, { kind: 'turn' }>['state']) {
    if (this.#hasEnded(turnId) || this.#states.get(turnId) === state) return
    this.#states.set(turnId, state)
    if (this.#hasEnded(turnId)) {
      for (const action of this.#actions) {
        if (action.turnId === turnId && action.state === 'pending') this.#revise(action, 'expired')
      }
    }
    this.#entries.push({ ...stamp(turnId), kind: 'turn', state })
  }
}

const stamp = (turnId: string) => ({ id: randomUUID(), turnId, at: Date.now() })
