import type { ReactNode } from 'react'
import { describeWait } from '#core/thread/model/step-state.ts'
import { useShown } from '#state/shown.ts'
import { useModelSteps } from '#state/use-model-steps.ts'

const shownThought = 240

/** What a turn of the builder's own App waits for. `children` stand in while that is not the model. */
export default function ModelWait({ now, children }: { now: number; children: ReactNode }) {
  const { isPlain } = useShown()
  const { data, error } = useModelSteps()
  const step = error ? undefined : data?.steps.at(-1)
  const wait = step && describeWait(step, now)
  if (!wait) return children
  return (
    <span className="min-w-0 normal-nums">
      <span className="wrap-anywhere block">{wait}</span>
      {step.state === 'thinking' && !isPlain && (
        // The newest words stay in sight, and the start runs off to the left.
        <span className="flex justify-end overflow-hidden whitespace-nowrap italic">
          <span className="grow">{step.reasoning.slice(-shownThought)}</span>
        </span>
      )}
    </span>
  )
}
