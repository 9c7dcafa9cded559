import { type Card, type CardStep, isLive } from '#core/transactions/cards.ts'
import { describeIntent } from '#core/transactions/decode/describe-intent.ts'
import type { Intent } from '#core/transactions/decode/intent.ts'
import type { Wording } from '#core/transactions/decode/wording.ts'
import { visibleText } from '#core/transactions/messages/message-text.ts'
import { firstUnsent, type Review } from '#core/transactions/review.ts'
import type { StepResult } from '#core/transactions/simulate/chain-simulation.ts'
import { Facts } from '#ui/facts.tsx'
import { CallFields } from './call-fields.tsx'
import { IntentDetails } from './intent-details.tsx'
import { MessageFields } from './message-fields.tsx'
import { RawData } from './raw-data.tsx'
import { StateBadge } from './state-badge.tsx'

interface BodyProps {
  step: CardStep
  intents: Intent[]
  words: Wording
  result: StepResult | undefined
}

function StepBody({ step: { payload, hash, progress }, ...shared }: BodyProps) {
  if (!payload) return <p className="text-muted">Its details arrive when the App commits it.</p>
  if (payload.kind === 'unsupported') return <RawData label="Request" text={payload.raw} />
  if (payload.kind === 'call') return <CallFields call={payload} hash={hash} {...shared} />
  return (
    <>
      {shared.intents[0]?.kind !== 'sign' && (
        <Facts>
          <IntentDetails intents={shared.intents} words={shared.words} />
        </Facts>
      )}
      <MessageFields payload={payload} />
      {progress?.signature && progress.signature !== '0x' && (
        <RawData label="Signature" text={progress.signature} />
      )}
    </>
  )
}

// biome-ignore-start lint/suspicious/noArrayIndexKey: a step's place in its batch is its identity

export function StepList({ card, review: { intents, words } }: { card: Card; review: Review }) {
  const { chain, backend } = card.simulation ?? {}
  const results = (chain?.steps.length ? chain : backend)?.steps ?? []
  // A simulation of the rest of a batch starts at the first step that has not landed.
  const offset = card.steps.length - results.length
  const isBatch = card.steps.length > 1
  const stoppedAt = isLive(card) ? -1 : firstUnsent(card)
  return (
    <ol aria-label="Steps" className="divide-y rounded-lg border">
      {card.steps.map((step, index) => {
        const own = intents[index] ?? []
        const wasSkipped = stoppedAt >= 0 && index > stoppedAt && !step.hash
        return (
          <li key={index} className="space-y-2 p-3">
            <div className="flex items-start gap-2">
              {isBatch && (
                <span className="grid size-5 shrink-0 place-items-center rounded-full bg-raised text-xs tabular-nums">
                  {index + 1}
                </span>
              )}
              <div className="wrap-anywhere min-w-0 flex-1 space-y-0.5">
                {/* A lone action is the card's headline already. */}
                {(isBatch || own.length > 1) &&
                  own.map((intent, position) => (
                    <p key={position} className="font-medium">
                      {describeIntent(intent, words)}
                    </p>
                  ))}
                <p className="text-muted">
                  {step.label
                    ? `The App says: “${visibleText(step.label.slice(0, 500))}”`
                    : 'The App gave no label.'}
                </p>
              </div>
              {isBatch && wasSkipped && <span className="text-muted text-xs">Not sent</span>}
              {isBatch && !wasSkipped && step.status !== 'Waiting' && (
                <StateBadge state={step.status} />
              )}
            </div>
            <StepBody step={step} intents={own} words={words} result={results[index - offset]} />
          </li>
        )
      })}
    </ol>
  )
}

// biome-ignore-end lint/suspicious/noArrayIndexKey: see above
