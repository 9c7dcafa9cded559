import type { ModelStep } from '#core/thread/model/model-step.ts'
import { describeWait, isUnderWay, msOf } from '#core/thread/model/step-state.ts'
import type { Terminal } from './terminal.ts'

const firstNoticeMs = 10_000
const noticeEveryMs = 30_000

/** Tells of a long wait for the model, and of its thinking. All goes to stderr, apart from the answer. */
export class StepPrinter {
  readonly #terminal: Terminal
  readonly #noticeAt = new Map<number, number>()
  readonly #toldThoughts = new Set<number>()

  constructor(terminal: Terminal) {
    this.#terminal = terminal
  }

  print(steps: readonly ModelStep[], now = Date.now()): void {
    const terminal = this.#terminal
    for (const step of steps) {
      const { index, reasoning } = step
      // A line of ours would break into the reply that is being printed.
      if (step.state === 'writing') continue
      if (reasoning && !isUnderWay(step) && !this.#toldThoughts.has(index)) {
        this.#toldThoughts.add(index)
        terminal.warn(`[thinking, step ${index + 1}] ${terminal.inline(reasoning, 300)}`)
      }
      const wait = describeWait(step, now)
      if (!wait || msOf(step, now) < (this.#noticeAt.get(index) ?? firstNoticeMs)) continue
      this.#noticeAt.set(index, msOf(step, now) + noticeEveryMs)
      terminal.warn(`[model] ${terminal.inline(wait)}`)
    }
  }
}
