import { CircleCheck, CircleMinus, CircleX, ExternalLink } from 'lucide-react'
import type { Chain } from 'viem'
import { formatAmount } from '#core/format.ts'
import { type Card, type CardStep, isLive } from '#core/transactions/cards.ts'
import type { StepResult } from '#core/transactions/simulation.ts'
import { Address } from '#ui/address.tsx'
import { Amount } from '#ui/amount.tsx'
import { CopyButton } from '#ui/copy-button.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { StateBadge } from './state-badge.tsx'

function SimulatedLine({ result: { status, gasUsed, reason } }: { result: StepResult }) {
  const { Icon, colour, words } = {
    passed: { Icon: CircleCheck, colour: 'text-good', words: 'Passed' },
    reverted: { Icon: CircleX, colour: 'text-bad', words: `Reverted: ${reason}` },
    skipped: { Icon: CircleMinus, colour: 'text-muted', words: 'Not run' },
  }[status]
  return (
    <span className={`flex items-baseline gap-1.5 ${colour}`}>
      <Icon className="mt-0.5 size-3.5 self-start" />
      <span>
        {words}
        {gasUsed !== undefined && (
          <span className="text-muted tabular-nums"> · {formatAmount(gasUsed)} gas</span>
        )}
      </span>
    </span>
  )
}

function Raw({ label, text }: { label: string; text: string }) {
  return (
    <Disclosure summary={label}>
      <div className="flex items-start gap-1">
        <pre className="code-block min-w-0 flex-1">{text}</pre>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={text} />
      </div>
    </Disclosure>
  )
}

interface StepProps {
  step: CardStep
  result: StepResult | undefined
  chain: Chain | undefined
}

function Step({ step: { payload, hash }, result, chain }: StepProps) {
  const explorer = chain?.blockExplorers?.default
  if (!payload) return <p className="text-muted">Its details arrive when the App commits it.</p>
  if (payload.kind === 'unsupported') return <Raw label="Request" text={payload.raw} />
  return (
    <>
      <Facts>
        <Fact name="To">
          <Address value={payload.to} />
        </Fact>
        <Fact name="Value">
          <Amount
            amount={payload.value}
            decimals={18}
            symbol={chain?.nativeCurrency.symbol ?? 'native'}
          />
        </Fact>
        {result && (
          <Fact name="Simulated">
            <SimulatedLine result={result} />
          </Fact>
        )}
        {hash && (
          <Fact name="Hash">
            <Address value={hash} />
            {explorer && (
              <a
                href={`${explorer.url}/tx/${hash}`}
                target="_blank"
                rel="noreferrer"
                aria-label={`Open in ${explorer.name}`}
                className="ml-1.5 inline-block align-middle text-accent"
              >
                <ExternalLink className="size-3.5" />
              </a>
            )}
          </Fact>
        )}
      </Facts>
      {payload.data !== '0x' && <Raw label="Data" text={payload.data} />}
    </>
  )
}

export function StepList({ card, chain }: { card: Card; chain: Chain | undefined }) {
  const results = card.simulation?.backend.steps ?? []
  // A simulation of the rest of a batch starts at the first step that has not landed.
  const offset = card.steps.length - results.length
  const isBatch = card.steps.length > 1
  const stoppedAt = card.steps.findIndex(({ status }) => status !== 'Confirmed')
  return (
    <ol aria-label="Steps" className="divide-y rounded-lg border">
      {card.steps.map((step, index) => {
        const wasSkipped = !isLive(card) && stoppedAt >= 0 && index > stoppedAt && !step.hash
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a step's place in its batch is its identity
          <li key={index} className="space-y-2 p-3">
            <div className="flex items-start gap-2">
              {isBatch && (
                <span className="grid size-5 shrink-0 place-items-center rounded-full bg-raised text-xs tabular-nums">
                  {index + 1}
                </span>
              )}
              <p className="wrap-anywhere flex-1 font-medium">{step.label ?? 'No label'}</p>
              {isBatch && wasSkipped && <span className="text-muted text-xs">Not sent</span>}
              {isBatch && !wasSkipped && step.status !== 'Waiting' && (
                <StateBadge state={step.status} />
              )}
            </div>
            <Step step={step} result={results[index - offset]} chain={chain} />
          </li>
        )
      })}
    </ol>
  )
}
