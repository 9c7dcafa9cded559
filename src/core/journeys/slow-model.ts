import { PlaygroundError } from '../errors.ts'
import { formatDuration } from '../format.ts'
import { isUnderWay, msOf } from '../model/step-state.ts'
import type { ModelStep } from '../thread/model-step.ts'

/** A turn that ran out of time while the model had it, and had had most of it, says nothing of the App. */
export function throwIfModelWasSlow(steps: readonly ModelStep[], since: number, now: number): void {
  const last = steps.at(-1)
  const ms = steps
    .filter(({ startedAt }) => startedAt >= since)
    .reduce((sum, step) => sum + msOf(step, now), 0)
  if (!last || !isUnderWay(last) || ms <= (now - since) / 2) return
  throw new PlaygroundError('model', `The turn ran out of time waiting for ${last.model}.`, {
    hint: `The model took ${formatDuration(ms)} of it. Raise the turn's timeout_seconds, or choose a faster model.`,
  })
}
