import { digest } from '../base/digest.ts'
import type { ThreadEvent } from './events.ts'
import { foldRepeats, unfoldRepeats } from './repeats.ts'
import type { BackendForecast } from './request.ts'

/**
 * A backend repeats a batch's whole review in every version of every step, and again for each step
 * in the commit tool's result. Logged as they come, these grow with the square of the batch.
 */
export class LogPacker {
  #reviews = new Map<string, BackendForecast>()
  #written = new Set<string>()

  /** Two tabs write one log, so a step can be stored ahead of the one that holds its review. */
  learn(events: readonly ThreadEvent[]): void {
    for (const event of events) {
      if (event.type !== 'step' || event.reviewKey === undefined || !event.step.review) continue
      this.#reviews.set(event.reviewKey, event.step.review)
    }
  }

  /** An event as the thread needs it. One that was never packed is left as it is. */
  unpack(event: ThreadEvent): ThreadEvent {
    if (event.type === 'tool' && event.foldedResult) {
      const { foldedResult, ...call } = event
      return { ...call, result: unfoldRepeats(foldedResult) }
    }
    if (event.type !== 'step' || event.reviewKey === undefined) return event
    const { reviewKey, step } = event
    return { ...event, step: { ...step, review: this.#reviews.get(reviewKey) } }
  }

  /** An unpacked event as the log keeps it. */
  pack(event: ThreadEvent): ThreadEvent {
    if (event.type === 'tool' && event.role === 'commit') {
      const { result = '', ...call } = event
      const foldedResult = foldRepeats(result)
      return foldedResult ? { ...call, foldedResult } : event
    }
    if (event.type !== 'step' || !event.step.review) return event
    const { review, ...step } = event.step
    const reviewKey = event.reviewKey ?? digest(review)
    if (this.#written.has(reviewKey)) return { ...event, step, reviewKey }
    this.#written.add(reviewKey)
    this.#reviews.set(reviewKey, review)
    return { ...event, reviewKey }
  }
}
