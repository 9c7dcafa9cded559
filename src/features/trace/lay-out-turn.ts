import type { Entry } from '#core/thread/events.ts'
import type { Moment, Turn } from '#core/thread/thread.ts'

/**
 * `call` is the model and a tool together: most calls are reported only once they have returned.
 * `short` is one tick of the clock, which may have turned during any step, however quick.
 */
export type Spending = 'model' | 'call' | 'tool' | 'host' | 'wallet' | 'short' | 'unknown'

/** In milliseconds from the turn's first event. */
export interface Span {
  on: Spending
  from: number
  to: number
}

export interface Timeline {
  kind: 'drawn'
  totalMs: number
  /** The backend counts in whole seconds. */
  isCoarse: boolean
  /** They cover the turn, in order, with no gap and no overlap. */
  spans: Span[]
  /** By entry key: the wait for its first report, and from there to its last. These may overlap. */
  rows: ReadonlyMap<string, Span[]>
}

/** Under three ticks of a clock, its rounding would be most of the picture. */
const fewestTicks = 3

const asksWallet = (entry: Entry) =>
  entry.type === 'tool' && (entry.role === 'commit' || entry.role === 'sign')

const isWork = ({ type }: Entry) => type === 'tool' || type === 'task'

const completes = ({ key, state }: Moment) => key === undefined && state === 'complete'

/** What an entry was doing between two of its own reports. */
function between(entry: Entry): Spending {
  if (isWork(entry)) return asksWallet(entry) ? 'wallet' : 'tool'
  return entry.type === 'message' && entry.sender === 'agent' ? 'model' : 'unknown'
}

/** What led up to an entry's first report. */
function before(entry: Entry, { state }: Moment): Spending {
  if (!isWork(entry)) return between(entry)
  return state === 'running' ? 'model' : 'call'
}

export function extend(spans: Span[], span: Span): void {
  const last = spans.at(-1)
  if (last?.on === span.on && last.to === span.from) last.to = span.to
  else if (span.to > span.from) spans.push({ ...span })
}

/**
 * Where a turn's time went, by the backend's clock alone. When we received an event says more of
 * our polling than of the App, so a turn without the backend's times is `untimed`.
 */
export function layOutTurn({
  entries,
  moments = [],
}: Pick<Turn, 'entries' | 'moments'>): Timeline | { kind: 'untimed' } | { kind: 'brief' } {
  const entryOf = new Map(entries.map((entry) => [entry.key, entry]))
  const ordered = moments
    .filter(({ key }) => key === undefined || entryOf.has(key))
    // A reply can be reported after the end of its turn, on the same tick.
    .sort((a, b) => a.at - b.at || Number(completes(a)) - Number(completes(b)))
  const timed = new Set(ordered.map(({ key }) => key))
  const [first] = ordered
  // The time of a step that has none would be put down to its neighbour.
  if (!first || entries.some((entry) => between(entry) !== 'unknown' && !timed.has(entry.key)))
    return { kind: 'untimed' }
  const isCoarse = ordered.every(({ at }) => at % 1000 === 0)
  const totalMs = (ordered.at(-1) ?? first).at - first.at
  const tickMs = isCoarse ? 1000 : 1
  if (totalMs < fewestTicks * tickMs) return { kind: 'brief' }

  const spans: Span[] = []
  const rows = new Map<string, Span[]>()
  const lastHeard = new Map<string, number>()
  const running = new Set<string>()
  let turnState: Moment['state']
  let from = 0

  function spentUntil(moment: Moment, entry: Entry | undefined): Spending {
    if (turnState === 'waiting') return 'wallet'
    if (entry && lastHeard.has(entry.key)) return between(entry)
    // A sub-agent is a tool to the model that called it.
    if (entry && 'parent' in entry && running.has(entry.parent ?? '')) return 'tool'
    const on = entry ? before(entry, moment) : 'unknown'
    return on === 'unknown' && running.size > 0 ? 'tool' : on
  }

  for (const moment of ordered) {
    const entry = entryOf.get(moment.key ?? '')
    const to = moment.at - first.at
    const span = { on: spentUntil(moment, entry), from, to }
    extend(spans, span)
    from = to
    if (!entry) {
      turnState = moment.state
      continue
    }
    const row = rows.get(entry.key) ?? []
    const since = lastHeard.get(entry.key)
    if (since !== undefined) extend(row, { on: between(entry), from: since, to })
    // That the turn waited is no doing of whatever came next.
    else if (span.on !== 'wallet') extend(row, span)
    rows.set(entry.key, row)
    lastHeard.set(entry.key, to)
    if (moment.state === 'running' && !asksWallet(entry)) running.add(entry.key)
    else running.delete(entry.key)
  }

  const isMeasured = (span: Span) => span.to - span.from > tickMs
  const measured: Span[] = []
  for (const span of spans) extend(measured, isMeasured(span) ? span : { ...span, on: 'short' })
  for (const [key, row] of rows) rows.set(key, row.filter(isMeasured))
  return { kind: 'drawn', totalMs, isCoarse, spans: measured, rows }
}

export function lengthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from, 0)
}
