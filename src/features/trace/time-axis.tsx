import { clsx } from 'clsx'
import { formatDuration } from '#core/base/format.ts'
import { type layOutTurn, lengthOf, type Span, type Spending } from './lay-out-turn.ts'

const looks: Record<Spending, { name: string; fill: string }> = {
  model: { name: 'Model', fill: 'bg-accent' },
  call: {
    name: 'Model and tool',
    fill: 'bg-[repeating-linear-gradient(120deg,var(--color-accent)_0_3px,var(--color-accent-soft)_3px_5px)]',
  },
  tool: { name: 'Tool', fill: 'bg-good' },
  host: { name: 'Host', fill: 'bg-muted/50' },
  wallet: { name: 'Wallet and chain', fill: 'bg-warn/70' },
  short: { name: 'Short steps', fill: 'bg-muted/30' },
  unknown: { name: 'Not reported', fill: 'bg-muted/70' },
}

export function formatSpan(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 10_000 ? `${Math.round(ms / 100) / 10} s` : formatDuration(ms)
}

/** The bars in words, for those who do not see them or tell their colours apart. */
export function describeSpans(spans: readonly Span[]): string {
  return spans.map(({ on, from, to }) => `${looks[on].name}, ${formatSpan(to - from)}`).join('. ')
}

export function Bars({
  spans,
  totalMs,
  className,
}: {
  spans: readonly Span[]
  totalMs: number
  className: string
}) {
  const percent = (ms: number) => `${(100 * ms) / totalMs}%`
  return (
    <span aria-hidden className={clsx('relative block overflow-hidden rounded-sm', className)}>
      {spans.map(({ on, from, to }) => (
        <span
          key={from}
          className={clsx('absolute inset-y-0 min-w-px', looks[on].fill)}
          style={{ left: percent(from), width: percent(to - from) }}
        />
      ))}
    </span>
  )
}

/** The whole turn on one line, over the rows that share its scale. */
export function TimeAxis({ timeline }: { timeline: ReturnType<typeof layOutTurn> }) {
  if (timeline.kind !== 'drawn') {
    return (
      <p className="text-muted text-xs">
        {timeline.kind === 'untimed'
          ? 'No time axis: the backend gave no usable times for this turn.'
          : "No time axis: the events are too close together for the backend's clock."}
      </p>
    )
  }
  const { spans, totalMs, isCoarse } = timeline
  const totals = [...new Set(spans.map(({ on }) => on))]
    .map((on) => ({ on, ms: lengthOf(spans.filter((span) => span.on === on)) }))
    .sort((a, b) => b.ms - a.ms)
  return (
    <figure aria-label="Where the time went" className="space-y-1.5 text-xs tabular-nums">
      <ul className="flex flex-wrap gap-x-3 gap-y-0.5">
        {totals.map(({ on, ms }) => (
          <li key={on} className="flex items-center gap-1.5">
            <span className={clsx('size-2.5 rounded-xs', looks[on].fill)} />
            <span className="text-muted">{looks[on].name}</span> {formatSpan(ms)}
          </li>
        ))}
      </ul>
      <Bars spans={spans} totalMs={totalMs} className="h-2.5" />
      <p className="flex justify-between gap-2 text-muted">
        <span aria-hidden>0 s</span>
        {isCoarse && <span>The backend counts whole seconds</span>}
        <span>{formatSpan(totalMs)}</span>
      </p>
    </figure>
  )
}
