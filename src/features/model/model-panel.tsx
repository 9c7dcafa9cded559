import { Brain, History } from 'lucide-react'
import { useMemo, useState } from 'react'
import { plural } from '#core/base/format.ts'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import { isUnderWay } from '#core/thread/model/step-state.ts'
import { costText, tokensText, totalUsage, usageOfStep } from '#core/thread/model/usage.ts'
import { activeTurn } from '#core/thread/thread.ts'
import { useModelSteps } from '#state/use-model-steps.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Empty, Loading } from '#ui/empty.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { formatMs, StepRow } from './step-row.tsx'

const stepsAtATime = 50

function Totals({ steps }: { steps: readonly ModelStep[] }) {
  const ended = useMemo(() => steps.filter((step) => !isUnderWay(step)), [steps])
  if (ended.length === 0) return null
  const usage = totalUsage(ended.map(usageOfStep))
  return (
    <section aria-label="Totals" className="border-b px-4 py-3">
      <Facts>
        <Fact name="Model">{[...new Set(ended.map(({ model }) => model))].join(', ')}</Fact>
        <Fact name="Time">
          {formatMs(ended.reduce((sum, { ms = 0 }) => sum + ms, 0))} in{' '}
          {plural(ended.length, 'step')}
        </Fact>
        <Fact name="Tokens">{tokensText(usage)}</Fact>
        <Fact name="Cost">{costText(usage)}</Fact>
      </Facts>
    </section>
  )
}

function Steps({ steps }: { steps: readonly ModelStep[] }) {
  const [first, setFirst] = useState(Math.max(0, steps.length - stepsAtATime))
  return (
    <div className="min-h-0 flex-1 space-y-2 overflow-y-auto p-2">
      {first > 0 && (
        <Button onClick={() => setFirst(Math.max(0, first - stepsAtATime))}>
          Show earlier steps
        </Button>
      )}
      <ol aria-label="Steps">
        {steps.slice(first).map((step) => (
          <StepRow key={step.index} step={step} before={steps[step.index - 1]} />
        ))}
      </ol>
    </div>
  )
}

export default function ModelPanel() {
  const { info } = useWorkspace()
  const { data, error, isLoading, refetch } = useModelSteps()
  // A turn that a restart cut short never ends, but its link does.
  const hasPast = useConversation(
    ({ thread, link }) =>
      thread.turns.size > (activeTurn(thread) && link.state !== 'ended' ? 1 : 0),
  )
  const steps = data?.steps ?? []
  const failure = error && (
    <div className="p-3">
      <ErrorNotice error={error} onRetry={refetch} />
    </div>
  )
  if (steps.length > 0) {
    return (
      <>
        {failure}
        <Totals steps={steps} />
        <Steps key={`${info?.id} ${steps[0]?.startedAt}`} steps={steps} />
      </>
    )
  }
  if (failure) return failure
  if (isLoading) return <Loading>Reading the model's steps…</Loading>
  return hasPast ? (
    <Empty icon={History} title="The sandbox has no steps for this thread">
      It keeps them only until it stops. Either it has restarted since, or the model was never
      asked. The Trace tab still has the tool calls.
    </Empty>
  ) : (
    <Empty icon={Brain} title="The model has not been asked yet">
      Each step shows here, with what the model was told, what it thought and what it cost.
    </Empty>
  )
}
