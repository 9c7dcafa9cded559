import { digest } from '../../base/digest.ts'
import type { ThreadEvent } from '../../thread/events.ts'
import type { Payload, RequestStep } from '../../thread/request.ts'
import type { Transcript } from './transcript.ts'
import type { Pending } from './user-state.ts'

/**
 * The server's numbers start again when it rebuilds a session, so a stage id also holds how many
 * callbacks that number had had, and a digest of the bytes: `evm:<number>@<callbacks>.<digest>`.
 */
export function readStageId(stageId = ''): { number: number; callbacks: number } {
  const [, number, callbacks] = /^evm:(\d+)@(\d+)\./.exec(stageId) ?? []
  return { number: Number(number), callbacks: Number(callbacks) }
}

interface Requested {
  id: string
  label: string | undefined
  payload: Payload
  isSignature?: boolean
}

/** The same transactions make the same request, whoever asks for them and however often. */
export function toSteps(items: Requested[], turnId?: string): RequestStep[] {
  const requestId = items.map(({ id }) => id).join('+')
  return items.map(({ id, label, payload, isSignature }, index) => ({
    id: `${requestId}/${index}`,
    requestId,
    index,
    count: items.length,
    version: 1,
    handle: isSignature ? 'signature' : 'transaction',
    turnId,
    stageId: id,
    sameAs: id,
    mayBundle: (items.length > 1 && !isSignature) || undefined,
    label,
    payload,
    state: 'open',
  }))
}

/** Follows what is staged and what is requested, from the pending maps and the transcript. */
export class PendingList {
  #transcript: Transcript
  #pending = new Map<number, Pending & Requested>()
  #requestOf = new Map<number, string>()
  #announced = new Set<string>()
  #isFirstRead = true
  /** Requests whose transactions have not shown in the pending map yet. */
  #asked: number[][] = []

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  requestIdOf(number: number): string {
    return this.#requestOf.get(number) ?? `evm:${number}`
  }

  /** Notes a request that reached us as an event. The transcript does not always show it. */
  ask(numbers: number[]): void {
    this.#asked.push(numbers)
  }

  /** Being pending makes a transaction staged, and a signature requested. */
  read(pending: Pending[], latestTurnId: string | undefined): ThreadEvent[] {
    const before = this.#pending
    this.#pending = new Map(
      pending.map((item) => {
        const callbacks = this.#transcript.historyOf(item.number).echoes.length
        return [
          item.number,
          { ...item, id: `evm:${item.number}@${callbacks}.${digest(item.payload).slice(0, 12)}` },
        ]
      }),
    )
    const items = [...this.#pending.values()]
    const turnOf = (number: number) => this.#transcript.historyOf(number).turnId ?? latestTurnId
    const events: ThreadEvent[] = []

    for (const { id, number, label, tag, payload, isSignature } of items) {
      if (isSignature || before.get(number)?.id === id) continue
      const exact = payload.kind === 'call' && {
        chainId: payload.chainId,
        from: payload.from,
        call: { to: payload.to, value: payload.value, data: payload.data },
      }
      events.push({
        type: 'staged',
        id: `staged:${id}`,
        turnId: turnOf(number),
        staged: { id, label, tag, ...exact },
      })
    }

    const wanted = [
      ...this.#asked,
      ...items.flatMap(({ number, isSignature }) => [
        isSignature ? [number] : (this.#transcript.historyOf(number).committedWith ?? []),
      ]),
    ]
    this.#asked = this.#asked
      .filter((numbers) => !numbers.every((number) => this.#pending.has(number)))
      .slice(-10)
    for (const numbers of wanted) {
      const members = [...new Set(numbers)]
        .sort((a, b) => a - b)
        .flatMap((number) => this.#pending.get(number) ?? [])
      const steps = toSteps(members, turnOf(members[0]?.number ?? 0))
      const requestId = steps[0]?.requestId
      if (!requestId || members.length < new Set(numbers).size || this.#announced.has(requestId))
        continue
      this.#announced.add(requestId)
      for (const { number } of members) this.#requestOf.set(number, requestId)
      events.push(...steps.map((step) => ({ type: 'step', step: this.current(step) }) as const))
    }

    const isChanged = events.length > 0 || before.size !== items.length || this.#isFirstRead
    this.#isFirstRead = false
    return isChanged
      ? [...events, { type: 'staged-only', stageIds: items.map(({ id }) => id) }]
      : events
  }

  /** Whether the transcript shows a callback for this step. */
  wasTold({ stageId }: RequestStep): boolean {
    const { number, callbacks } = readStageId(stageId)
    return this.#transcript.historyOf(number).echoes.length > callbacks
  }

  /** Whether a step's number now stands for something else, which its callback would wrongly clear. */
  holdsAnother({ stageId }: RequestStep): boolean {
    const held = this.#pending.get(readStageId(stageId).number)
    return held !== undefined && held.id !== stageId
  }

  /** A step as the last snapshot leaves it. */
  current(step: RequestStep): RequestStep {
    const { number, callbacks } = readStageId(step.stageId)
    const held = this.#pending.get(number)
    if (held && held.id === step.stageId) {
      return { ...step, payload: held.payload, state: held.isTaken ? 'attempted' : 'open' }
    }
    const echo = this.#transcript.historyOf(number).echoes[callbacks]
    const ended = { ...step, version: 2 }
    if (!echo) return { ...ended, state: 'expired' }
    if (echo.status === 'success') {
      // One callback carries one hash: that of the last transaction in it.
      const isLast = (echo.pending_tx_ids?.at(-1) ?? number) === number
      return { ...ended, state: 'confirmed', hash: isLast ? echo.txHash : undefined }
    }
    const wasRefused = /reject|declin/i.test(echo.error ?? '')
    return { ...ended, state: wasRefused ? 'rejected' : 'failed', failure: echo.error }
  }
}
