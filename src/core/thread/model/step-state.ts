import { formatDuration } from '../../base/format.ts'
import type { ModelStep } from './model-step.ts'

export const isUnderWay = ({ state }: ModelStep) =>
  state === 'waiting' || state === 'thinking' || state === 'writing'

/** The model's own time, up to `now` for a step under way. */
export const msOf = ({ ms, startedAt }: ModelStep, now: number) =>
  ms ?? Math.max(0, now - startedAt)

/** What a turn whose latest step is this one waits for, and how long it has. */
export function describeWait(step: ModelStep, now: number): string | undefined {
  if (!isUnderWay(step)) return undefined
  const what =
    step.state === 'waiting' ? `Waiting for ${step.model}` : `${step.model} is ${step.state}`
  return `${what} · ${formatDuration(msOf(step, now))}`
}
