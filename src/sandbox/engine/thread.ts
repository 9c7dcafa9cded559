import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import type { Deck } from '../tape/deck.ts'
import type { BatchRequest, StagedCall, Step } from './batch-request.ts'
import type { SignatureRequest } from './signature-request.ts'

/** A fault in delivery, which each wire acts out in its own way. */
type Disruption = 'drop' | 'resync' | 'expire-cursors' | 'garble'
export type TurnEnding = 'complete' | 'interrupted' | 'failed'
export type ToolCall = { name: string; label: string; args: object }

export const newCallId = () => `call_${randomUUID().slice(0, 13)}`

/** What happened, in no protocol's words. A `bigint` in tool data goes out as a bare integer. */
export type Happening =
  | { kind: 'turn'; state: 'processing' | TurnEnding }
  | { kind: 'text'; sender: 'user' | 'agent'; key: string; text: string }
  | { kind: 'tool'; callId: string; call: ToolCall; result: unknown }
  /** A call that is taking a while. Its `tool` entry follows. */
  | { kind: 'tool-started'; callId: string; name: string }
  | { kind: 'tool-progress'; callId: string; name: string; result: unknown; done: boolean }
  | { kind: 'task-started'; callId: string; app: string; label: string }
  | { kind: 'task-note'; callId: string; step: number; text: string }
  | { kind: 'task-tool'; callId: string; step: number; call: ToolCall; result: unknown }
  | { kind: 'task-ended'; callId: string; summary: string; steps: number; durationMs: number }
  | { kind: 'wallet-request'; batch: BatchRequest }
  | { kind: 'wallet-outcome'; callId: string; name: string; step: Step }
  | { kind: 'signature-request'; request: SignatureRequest }
  | { kind: 'signature-outcome'; request: SignatureRequest }
  | { kind: 'title'; title: string }
  /** The host's own words to the user. */
  | { kind: 'notice'; text: string }
  | { kind: 'error'; message: string }
  | { kind: 'bad-event'; flaw: 'unknown' | 'malformed' }
  | { kind: 'disruption'; disruption: Disruption }

export type Entry = Happening & { id: string; turnId: string; at: number }
export type LiveText = { turnId: string; key: string; text: string; revision: number }

/** One conversation: an append-only log, and the state that its App works on. */
export class Thread {
  readonly id: string
  readonly log: Entry[] = []
  readonly batches: BatchRequest[] = []
  readonly signatureRequests: SignatureRequest[] = []
  /** What a model was asked, and said. A step is changed in place while it is under way. */
  readonly modelSteps: ModelStep[] = []
  /** Set in a run that is recorded or replayed. It stays once closed, so that no replay goes live. */
  deck: Deck | undefined
  /** Set in a journey's run: the `x_endpoints` that hold when it has no deck. */
  endpoints: Record<string, string> | undefined
  staged: StagedCall[] = []
  stagedCount = 0
  title: string | undefined
  archived = false
  updatedAt = Date.now()
  liveText: LiveText | undefined
  activeTurn: { id: string; interrupt(): void } | undefined
  readonly #changes = new EventEmitter().setMaxListeners(0)
  readonly #closing = new AbortController()

  constructor(id: string) {
    this.id = id
  }

  get whenClosed(): AbortSignal {
    return this.#closing.signal
  }

  get closed(): boolean {
    return this.whenClosed.aborted
  }

  append(turnId: string, happening: Happening) {
    this.updatedAt = Date.now()
    this.log.push({ ...happening, id: randomUUID(), turnId, at: this.updatedAt })
    this.notify()
  }

  notify() {
    this.#changes.emit('change')
  }

  /** Resolves to true at the next change, or to false when the time runs out. */
  nextChange(timeoutMs: number) {
    return new Promise<boolean>((resolve) => {
      const end = (hasChanged = true) => {
        clearTimeout(timer)
        this.#changes.off('change', end)
        resolve(hasChanged)
      }
      const timer = setTimeout(end, timeoutMs, false).unref()
      this.#changes.on('change', end)
    })
  }

  close() {
    this.#closing.abort()
    this.activeTurn?.interrupt()
    this.notify()
  }
}
