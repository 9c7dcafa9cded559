import { sleep } from '../../base/sleep.ts'
import type { ModelStep } from '../../thread/model/model-step.ts'
import { noSteps, readSteps, type StepSource } from './read-steps.ts'

const pollMs = 200

/** Follows one thread's model steps, where there is no query cache to do so. */
export class StepWatch {
  readonly #source: StepSource
  readonly #onSteps: (steps: readonly ModelStep[]) => void
  #log = noSteps
  #reading: Promise<unknown> = Promise.resolve()

  constructor(source: StepSource, onSteps: (steps: readonly ModelStep[]) => void) {
    this.#source = source
    this.#onSteps = onSteps
  }

  get steps(): readonly ModelStep[] {
    return this.#log.steps
  }

  /** Reads wait in line, so that an older answer never replaces a newer one. */
  read(): Promise<readonly ModelStep[]> {
    const reading = this.#reading.then(async () => {
      this.#log = await readSteps(this.#source, this.#log)
      this.#onSteps(this.steps)
      return this.steps
    })
    this.#reading = reading.catch(() => undefined)
    return reading
  }

  async follow(until: AbortSignal, onError?: (error: unknown) => void): Promise<void> {
    while (!until.aborted) {
      await this.read().catch((error) => onError?.(error))
      await sleep(pollMs, until)
    }
  }
}
