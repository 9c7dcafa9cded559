import { groupBy } from '#core/base/group-by.ts'
import { toPlaygroundError } from '../base/errors.ts'
import { sleep } from '../base/sleep.ts'
import type { ThreadEvent } from './events.ts'
import { isSettled, type RequestStep } from './request.ts'

const pollMs = 1000

interface Source {
  /** None while it is not this tab's turn to read. */
  steps(): Iterable<RequestStep>
  /** Reads a step from the backend into the log, and resolves to whether it had changed. */
  refresh(step: RequestStep): Promise<boolean>
}

/** The steps that can still change, in order, by request. */
function unfinished(steps: Iterable<RequestStep>) {
  const open = [...steps].filter((step) => !isSettled(step) || step.followUp?.state === 'due')
  return groupBy(open, ({ requestId }) => requestId).map((request) =>
    request.sort((a, b) => a.index - b.index),
  )
}

/**
 * A wallet request can change with no event to say so, but only for a reason: it is on its way to
 * the chain, its time is up, or something happened while nobody followed. One that only waits for
 * the user costs no request.
 */
export class StepPoller {
  /** When the backend last described each request. */
  #heardAt = new Map<string, number>()

  note(events: readonly ThreadEvent[]): void {
    for (const event of events) {
      if (event.type === 'step') this.#heardAt.set(event.step.requestId, Date.now())
      else if (event.type === 'outcome') this.#heardAt.delete(event.outcome.requestId)
      else if (event.type === 'turn' && event.cause) this.#heardAt.delete(event.cause)
    }
  }

  async run(source: Source, signal: AbortSignal): Promise<void> {
    this.#heardAt.clear()
    let pause = pollMs
    while (!signal.aborted) {
      await sleep(pause, signal)
      pause = pollMs
      for (const request of unfinished(source.steps())) {
        try {
          if (!request[0] || !this.#isDue(request[0])) continue
          // A step waits for the one before it, so reading stops at the first that has not changed.
          for (const step of request) if (signal.aborted || !(await source.refresh(step))) break
        } catch (error) {
          // The link's state already tells the user when the backend is in trouble.
          pause = Math.max(pause, toPlaygroundError(error).retryAfterMs ?? 0, 5 * pollMs)
        }
      }
    }
  }

  #isDue({ requestId, state, expiresAt = Infinity }: RequestStep): boolean {
    const heardAt = this.#heardAt.get(requestId)
    if (heardAt === undefined) return true
    if (state !== 'open' && state !== 'queued') return Date.now() - heardAt >= pollMs / 2
    return heardAt <= expiresAt && expiresAt < Date.now()
  }
}
