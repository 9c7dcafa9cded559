import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { visibleText } from '#core/base/message-text.ts'
import { describeIntent } from '#core/evm/decode/describe-intent.ts'
import { type Intent, isOpaque } from '#core/evm/decode/intent.ts'
import type { Wording } from '#core/evm/decode/wording.ts'
import { firstUnsent, type Review } from '#core/review/review.ts'
import { type Card, type CardStep, isOpen as isCardOpen, isLive } from '#core/thread/cards.ts'
import type { StepResult } from '#core/thread/chain-simulation.ts'
import { Facts } from '#ui/facts.tsx'
import { CallFields } from './call-fields.tsx'
import { useCardSetting } from './card-setting.ts'
import { IntentDetails } from './intent-details.tsx'
import { MessageFields } from './message-fields.tsx'
import { RawData } from './raw-data.tsx'
import { Sentence } from './sentence.tsx'
import { StateBadge } from './state-badge.tsx'

interface BodyProps {
  step: CardStep
  intents: Intent[]
  words: Wording
  result: StepResult | undefined
}

function StepBody({ step: { payload, hash, progress }, ...shared }: BodyProps) {
  const { PasteLink } = useCardSetting()
  if (!payload) return <p className="text-muted">Its details arrive when the App commits it.</p>
  if (payload.kind === 'unsupported') return <RawData label="Request" text={payload.raw} />
  if (payload.kind === 'call') return <CallFields call={payload} hash={hash} {...shared} />
  return (
    <>
      {shared.intents.some(({ kind, described }) => kind !== 'sign' || described) && (
        <Facts>
          <IntentDetails intents={shared.intents} words={shared.words} />
        </Facts>
      )}
      <MessageFields payload={payload} isRead={!shared.intents.some(isOpaque)} />
      {PasteLink && <PasteLink payload={payload} intents={shared.intents} />}
      {progress?.signature && progress.signature !== '0x' && (
        <RawData label="Signature" text={progress.signature} />
      )}
    </>
  )
}

const verdicts = {
  passed: <span className="text-good">Passed</span>,
  reverted: <span className="text-bad">Would revert</span>,
  skipped: <span className="text-muted">Not run</span>,
}

interface StepProps extends BodyProps {
  /** Absent for a lone step, whose action and state are the card's own. */
  number: number | undefined
  /** Stands in for the verdict of its simulation, which after Commit would read as done. */
  standing: 'Not sent' | 'Waiting' | undefined
}

function Step({ number, standing, ...body }: StepProps) {
  const { step, intents, words, result } = body
  const [choice, setChoice] = useState<boolean>()
  // Where no sentence can say what is signed, the fields are the review.
  const isOpen = choice ?? (step.payload?.kind !== 'call' || (!number && intents.some(isOpaque)))
  const sentences =
    number || intents.length > 1 ? intents.map((intent) => describeIntent(intent, words)) : []
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
        className="flex min-h-9 w-full items-start gap-1.5 rounded-lg px-2.5 py-2 text-left hover:bg-canvas"
      >
        <ChevronRight className={clsx('mt-0.5 size-3.5 text-muted', isOpen && 'rotate-90')} />
        {number && <span className="text-muted tabular-nums">{number}. </span>}
        {/* A sentence wraps rather than being cut, since its end names the amount or the recipient. */}
        <span className="wrap-anywhere min-w-0 flex-1 whitespace-pre-line">
          <Sentence text={sentences.join('\n') || 'Details'} />{' '}
        </span>
        <span className="shrink-0 text-xs leading-5">
          {standing ? (
            <span className="text-muted">{standing}</span>
          ) : step.status === 'Waiting' ? (
            result && verdicts[result.status]
          ) : (
            number && <StateBadge state={step.status} />
          )}
        </span>
      </button>
      {isOpen && (
        <div className="space-y-2 px-3 pt-1 pb-3">
          <p className="wrap-anywhere text-muted">
            {step.label
              ? `The App says: “${visibleText(step.label.slice(0, 500))}”`
              : 'The App gave no label.'}
          </p>
          <StepBody {...body} />
        </div>
      )}
    </li>
  )
}

export function StepList({ card, review: { intents, words } }: { card: Card; review: Review }) {
  const { chain, backend } = card.simulation ?? {}
  const results = (chain?.steps.length ? chain : backend)?.steps ?? []
  // A simulation of the rest of a batch starts at the first step that has not landed.
  const offset = card.steps.length - results.length
  const stoppedAt = isLive(card) ? -1 : firstUnsent(card)
  function standingOf({ hash, progress, status }: CardStep, index: number) {
    if (stoppedAt >= 0 && index > stoppedAt && !hash && !progress?.atomic) return 'Not sent'
    return status === 'Waiting' && isLive(card) && !isCardOpen(card) ? 'Waiting' : undefined
  }
  return (
    <ol aria-label="Steps" className="divide-y rounded-lg border">
      {card.steps.map((step, index) => (
        <Step
          // biome-ignore lint/suspicious/noArrayIndexKey: a step's place in its batch is its identity
          key={index}
          number={card.steps.length > 1 ? index + 1 : undefined}
          standing={standingOf(step, index)}
          step={step}
          intents={intents[index] ?? []}
          words={words}
          result={results[index - offset]}
        />
      ))}
    </ol>
  )
}
