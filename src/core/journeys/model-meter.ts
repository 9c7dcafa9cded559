import type { StepSource } from '../backend/model/read-steps.ts'
import { StepWatch } from '../backend/model/step-watch.ts'
import { PlaygroundError } from '../base/errors.ts'
import { formatDuration } from '../base/format.ts'
import { isUnderWay, msOf } from '../thread/model/step-state.ts'
import { type ModelUsage, usageByModel, usageOfStep } from '../thread/model/usage.ts'
import type { CostLimit } from './cost-limit.ts'

/** The money and the time that the model takes in one run. Only a sandbox tells of them. */
export class ModelMeter {
  readonly #watch: StepWatch
  readonly #limit: CostLimit | undefined

  constructor(source: StepSource, limit: CostLimit | undefined) {
    this.#limit = limit
    this.#watch = new StepWatch({ ...source, isBrief: true }, (steps) =>
      limit?.count(source.sessionId, steps),
    )
  }

  get usage(): ModelUsage[] {
    return usageByModel(this.#watch.steps.map(usageOfStep))
  }

  /** A limit has to stop a turn midway. */
  follow(until: AbortSignal): void {
    if (this.#limit) void this.#watch.follow(until, this.#loseCount)
  }

  async count(): Promise<void> {
    await this.#watch.read().catch(this.#loseCount)
  }

  /** A turn that ran out of time while the model had it, and had had most of it, says nothing of the App. */
  async throwIfSlow(since: number): Promise<void> {
    const steps = await this.#watch.read()
    const now = Date.now()
    const last = steps.at(-1)
    const ms = steps
      .filter(({ startedAt }) => startedAt >= since)
      .reduce((sum, step) => sum + msOf(step, now), 0)
    if (!last || !isUnderWay(last) || ms <= (now - since) / 2) return
    throw new PlaygroundError('model', `The turn ran out of time waiting for ${last.model}.`, {
      hint: `The model took ${formatDuration(ms)} of it. Raise the turn's timeout_seconds, or choose a faster model.`,
    })
  }

  #loseCount = () => this.#limit?.giveUp('the sandbox did not say what was spent')
}
