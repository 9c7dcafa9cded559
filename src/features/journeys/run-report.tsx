import { clsx } from 'clsx'
import { plural } from '#core/base/format.ts'
import { misfitTexts, replayCaveat } from '#core/journeys/reports/tape-wording.ts'
import type { TurnRecord } from '#core/journeys/run.ts'
import { riskLines } from '#core/review/risk-lines.ts'
import { modelUsageText } from '#core/thread/model/usage.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { Badge, tones } from '#ui/badge.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Markdown } from '#ui/markdown/markdown.tsx'
import { Notice } from '#ui/notice.tsx'
import { useNow } from '#ui/use-now.ts'
import { CheckList } from './check-list.tsx'
import { formatRunTime, lookOf, statusOf } from './status.tsx'

function Elapsed({ since }: { since: number }) {
  return formatRunTime(Math.max(0, useNow(100) - since))
}

function Verdict({ saved }: { saved: SavedRun }) {
  const { checks, app, release, model, toolCalls, durationMs, startedAt, error, problems } =
    saved.run
  const risky = (saved.run.reviews ?? [])
    .map((review) => ({
      ...review,
      risks: review.risks.filter(({ level }) => level === 'serious'),
    }))
    .filter(({ risks }) => risks.length > 0)
  const status = statusOf(saved)
  const { Icon, tone, word } = lookOf(status)
  const passed = checks.filter((check) => check.status === 'passed').length
  const misfits = misfitTexts(saved.run)
  const caveat = replayCaveat(saved.run)
  const warnings = checks.filter((check) => check.status === 'warning').length
  return (
    <>
      <div className="flex items-center gap-3 px-1 tabular-nums">
        <span className={clsx('grid size-10 shrink-0 place-items-center rounded-xl', tones[tone])}>
          <Icon className={clsx('size-5', status === 'running' && 'animate-spin')} />
        </span>
        <div className="min-w-0 flex-1">
          <p role="status" aria-label="Verdict" className="font-semibold text-base">
            {word}
          </p>
          <p className="text-muted">
            {passed} of {plural(checks.length, 'check')} passed
            {warnings > 0 && ` · ${plural(warnings, 'warning')}`}
          </p>
        </div>
        <div className="min-w-0 max-w-[45%] text-right text-muted text-xs leading-5">
          <p className="truncate">
            {app} · {saved.run.tape ? 'replay' : (model ?? 'default model')}
          </p>
          <p>
            {plural(toolCalls, 'tool call')} ·{' '}
            {status === 'running' ? <Elapsed since={startedAt} /> : formatRunTime(durationMs)}
          </p>
        </div>
      </div>
      {release && <p className="wrap-anywhere px-1 text-muted text-xs">Release {release}</p>}
      {saved.run.usage?.map((usage) => (
        <p key={usage.model} className="wrap-anywhere px-1 text-muted text-xs tabular-nums">
          {modelUsageText(usage)}
        </p>
      ))}
      {error && status === 'error' && (
        <Notice tone="warn" title={error.message}>
          {error.hint} This is not a failure of the App.
          {error.detail && (
            <code className="mt-1 block whitespace-pre-wrap text-xs">{error.detail}</code>
          )}
        </Notice>
      )}
      {caveat && (
        <p className="wrap-anywhere whitespace-pre-wrap px-1 text-muted text-xs">{caveat}</p>
      )}
      {misfits.length > 0 && (
        <Notice tone="warn" title="The tape does not fit">
          {misfits.map((text) => (
            <p key={text} className="wrap-anywhere mt-1 whitespace-pre-wrap">
              {text}
            </p>
          ))}
        </Notice>
      )}
      {status === 'unjudged' && misfits.length === 0 && (
        <Notice tone="warn">Nothing failed, but a required check could not be evaluated.</Notice>
      )}
      {risky.map((review, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a request may be made twice
        <Notice key={index} tone="warn" title={review.headline}>
          {[...new Set(riskLines(review))].map((line) => (
            <p key={line}>{line}</p>
          ))}
        </Notice>
      ))}
      {problems.length > 0 && (
        <Notice tone="warn" title="Tool errors and reverts">
          {[...new Set(problems)].map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </Notice>
      )}
    </>
  )
}

function Reply({ turn: { tools, answer } }: { turn: TurnRecord }) {
  return (
    <Disclosure summary={`Reply and ${plural(tools.length, 'tool call')}`}>
      {tools.length > 0 && (
        <p className="flex flex-wrap gap-1">
          {tools.map((tool, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a tool may be called twice
            <Badge key={index} className="max-w-full overflow-hidden font-mono">
              {tool}
            </Badge>
          ))}
        </p>
      )}
      <div className="pb-1 *:text-sm!">
        {answer ? <Markdown text={answer} /> : <p className="text-muted">The App said nothing.</p>}
      </div>
    </Disclosure>
  )
}

interface Props {
  saved: SavedRun
  /** Without a turn, the trace opens on the latest. */
  onTrace: ((turnId: string | undefined) => void) | undefined
}

export function RunReport({ saved, onTrace }: Props) {
  const { checks, turns, log, verdict } = saved.run
  const numbers = [...new Set(checks.map(({ turn }) => turn))]
  return (
    <>
      <Verdict saved={saved} />
      {numbers.map((number) => {
        const turn = number === undefined ? undefined : turns[number - 1]
        const title = number === undefined ? 'At the end' : `Turn ${number}`
        const isUnderWay = verdict === 'running' && number === turns.length + 1
        const hasTrace =
          log.length > 0 && (number === undefined || turn !== undefined || isUnderWay)
        return (
          <section
            key={title}
            aria-label={title}
            className="overflow-hidden rounded-xl border bg-surface"
          >
            <div className="space-y-0.5 border-b px-3 py-2">
              <h3 className={clsx('eyebrow', isUnderWay && 'text-accent!')}>
                {title}
                {isUnderWay && ' · under way'}
              </h3>
              {turn && (
                <p className="wrap-anywhere line-clamp-6 whitespace-pre-wrap font-medium">
                  {turn.prompt}
                </p>
              )}
              {turn && <Reply turn={turn} />}
            </div>
            <CheckList
              checks={checks.filter((check) => check.turn === number)}
              onOpen={hasTrace && onTrace ? () => onTrace(turn?.turnId) : undefined}
            />
          </section>
        )
      })}
    </>
  )
}
