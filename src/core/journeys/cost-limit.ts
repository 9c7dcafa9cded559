import { PlaygroundError } from '../base/errors.ts'
import type { ModelStep } from '../thread/model/model-step.ts'
import { isUnderWay } from '../thread/model/step-state.ts'
import { billionthsInDollar, formatDollars } from '../thread/model/usage.ts'

const inDollars = (cost: bigint) => formatDollars(Number(cost) / billionthsInDollar)

/** A request that failed or was stopped has no count, whatever the model's price. */
const lacksPrice = (step: ModelStep) =>
  step.cost === undefined && !isUnderWay(step) && !['failed', 'stopped'].includes(step.state)

/** What all the runs of a round may spend together, in billionths of a dollar. */
export class CostLimit {
  readonly #limit: bigint
  readonly #spentByRun = new Map<string, bigint>()
  readonly #reached = new AbortController()
  /** Aborts, with the reason, once the limit is passed or cannot be kept. */
  readonly signal = this.#reached.signal

  #spent = 0n

  constructor(limit: bigint) {
    this.#limit = limit
  }

  /** Takes all of a run's steps so far. */
  count(run: string, steps: readonly ModelStep[]): void {
    const spent = steps.reduce((sum, { cost = 0n }) => sum + cost, 0n)
    this.#spent += spent - (this.#spentByRun.get(run) ?? 0n)
    this.#spentByRun.set(run, spent)
    const unpriced = steps.find(lacksPrice)
    if (unpriced) this.giveUp(`what ${unpriced.model} costs is not known`)
    if (this.#spent > this.#limit) this.#stopSpending()
  }

  giveUp(because: string): void {
    this.#stop(
      `The round was stopped, since --max-cost cannot be kept: ${because}.`,
      'Leave out --max-cost, and bound the round with --max-steps and --timeout.',
    )
  }

  /** No run starts once nothing is left for it. */
  throwIfSpent(): void {
    if (this.#spent >= this.#limit) this.#stopSpending()
    this.signal.throwIfAborted()
  }

  #stopSpending(): void {
    this.#stop(
      `The round was stopped at ${inDollars(this.#spent)}, since --max-cost is ${inDollars(this.#limit)}.`,
      'Raise it, or run less.',
    )
  }

  #stop(message: string, hint: string): void {
    this.#reached.abort(new PlaygroundError('cost-limit', message, { hint }))
  }
}
