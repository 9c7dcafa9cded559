import { clsx } from 'clsx'
import { memo, useState } from 'react'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import { isUnderWay, msOf } from '#core/thread/model/step-state.ts'
import { costText, tokensText, usageOfStep } from '#core/thread/model/usage.ts'
import { Badge, type Tone } from '#ui/badge.tsx'
import { useNow } from '#ui/use-now.ts'
import { StepDetails } from './step-details.tsx'

const looks: Record<ModelStep['state'], [string, Tone]> = {
  waiting: ['Waiting', 'accent'],
  thinking: ['Thinking', 'accent'],
  writing: ['Writing', 'accent'],
  answered: ['Answered', 'good'],
  'called-tools': ['Called tools', 'neutral'],
  empty: ['Empty reply', 'warn'],
  filtered: ['Filtered', 'warn'],
  'cut-off': ['Cut off', 'warn'],
  'prompt-cut': ['Prompt was cut', 'warn'],
  stopped: ['Stopped', 'neutral'],
  failed: ['Failed', 'bad'],
}

export const formatMs = (ms: number) => `${Math.round(ms).toLocaleString('en')} ms`

function Running({ step }: { step: ModelStep }) {
  return formatMs(msOf(step, useNow(200)))
}

interface Props {
  step: ModelStep
  before: ModelStep | undefined
}

export const StepRow = memo(function StepRow({ step, before }: Props) {
  const [isOpen, setOpen] = useState(false)
  const [word, tone] = looks[step.state]
  const usage = usageOfStep(step)
  const prompt = step.added.findLast(({ from }) => from === 'user')?.text
  return (
    <li>
      {step.turnId !== before?.turnId && (
        <h3 className="truncate px-2 pt-3 pb-1 font-medium text-muted text-xs">
          {prompt?.slice(0, 200) ?? 'A turn with no new prompt'}
        </h3>
      )}
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className={clsx(
          'grid w-full grid-cols-[1.5rem_minmax(0,1fr)_auto] items-center gap-x-2 gap-y-0.5 rounded-lg px-2 py-1.5 text-left text-xs tabular-nums hover:bg-raised',
          isOpen && 'bg-raised',
        )}
      >
        <span className="text-muted">{step.index + 1}</span>
        <span className="flex items-center gap-2">
          <Badge tone={tone} className={clsx(tone === 'neutral' && 'inset-ring inset-ring-line')}>
            {word}
          </Badge>
          {step.calls.length > 0 ? (
            <code className="truncate">{step.calls.map(({ name }) => name).join(', ')}</code>
          ) : (
            <span className="truncate">{step.text.slice(0, 200)}</span>
          )}
        </span>
        <span className="text-right">
          {step.ms === undefined ? <Running step={step} /> : formatMs(step.ms)}
        </span>
        {!isUnderWay(step) && (
          <>
            <span className="col-start-2 text-muted">
              {step.tokens ? tokensText(usage) : 'Tokens unknown'}
            </span>
            <span className="text-right text-muted">
              {step.cost === undefined ? 'Cost unknown' : costText(usage)}
            </span>
          </>
        )}
      </button>
      {isOpen && <StepDetails step={step} before={before} />}
    </li>
  )
})
