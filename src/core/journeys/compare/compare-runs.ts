import { diffArrays } from 'diff'
import type { JourneyRun } from '../run.ts'
import { createDiscounter, type Discount } from './discounts.ts'
import { type RunStep, stepsOf } from './run-steps.ts'

type Pair = [left: RunStep | undefined, right: RunStep | undefined]

export interface ComparedRow extends Pick<RunStep, 'kind' | 'place'> {
  sides: Pair
  /** `reworded` is a reply in other words, with the same figures. One run had stopped before an `unreached` step. */
  likeness: 'same' | 'reworded' | 'different' | 'unreached'
  /** The fields that differ, where both runs took the step. */
  changed: string[]
  /** The fields that differ only in what is new on every run. */
  discounted: { field: string; reasons: Discount[] }[]
}

export interface Comparison {
  rows: ComparedRow[]
  /** Where the runs part. Absent when they do not. */
  parting: ComparedRow | undefined
}

/** Past this many steps added or removed, they are paired as they come. */
const maxEditLength = 500

const slotOf = ({ kind, text }: RunStep) =>
  kind === 'tool' || kind === 'check' ? `${kind} ${text}` : kind

/** Sets a tool beside the one that was called in its place. */
function pairByKind(left: RunStep[], right: RunStep[]): Pair[] {
  const kinds = ['prompt', 'answer', 'tool', 'transaction', 'reply', 'error', 'check']
  return kinds.flatMap((wanted) => {
    const a = left.filter(({ kind }) => kind === wanted)
    const b = right.filter(({ kind }) => kind === wanted)
    return Array.from({ length: Math.max(a.length, b.length) }, (_, at): Pair => [a[at], b[at]])
  })
}

function align(left: RunStep[], right: RunStep[]): Pair[] {
  const changes = diffArrays(left.map(slotOf), right.map(slotOf), { maxEditLength }) ?? []
  const pairs: Pair[] = []
  // Each side's steps up to `paired` are in `pairs`, and those from there to `seen` have no match.
  const [a, b] = [left, right].map((steps) => ({ steps, paired: 0, seen: 0 })) as [Side, Side]
  const unmatched = ({ steps, paired, seen }: Side) => steps.slice(paired, seen)
  for (const { added, removed, count } of changes) {
    if (removed) a.seen += count
    else if (added) b.seen += count
    else {
      pairs.push(...pairByKind(unmatched(a), unmatched(b)))
      for (let step = 0; step < count; step++) pairs.push([left[a.seen++], right[b.seen++]])
      a.paired = a.seen
      b.paired = b.seen
    }
  }
  return [...pairs, ...pairByKind(left.slice(a.paired), right.slice(b.paired))]
}

interface Side {
  steps: RunStep[]
  paired: number
  seen: number
}

function judge(
  [a, b]: Pair,
  discounter: ReturnType<typeof createDiscounter>,
): Pick<ComparedRow, 'likeness' | 'changed' | 'discounted'> {
  const changed: string[] = []
  const discounted: ComparedRow['discounted'] = []
  if (!a || !b || slotOf(a) !== slotOf(b)) return { likeness: 'different', changed, discounted }
  for (const field of new Set([...a.fields.keys(), ...b.fields.keys()])) {
    const [one, other] = [a.fields.get(field), b.fields.get(field)]
    const reasons =
      one !== undefined && other !== undefined && discounter.ofField(field, one, other)
    if (!reasons) changed.push(field)
    else if (reasons.length > 0) discounted.push({ field, reasons })
  }
  if (changed.length === 0) return { likeness: 'same', changed, discounted }
  const reasons = a.kind === 'reply' && discounter.ofFigures(a.text, b.text)
  if (reasons && reasons.length > 0) discounted.push({ field: 'text', reasons })
  return { likeness: reasons ? 'reworded' : 'different', changed, discounted }
}

/** A run that did not pass may have been stopped. What it never came to is not the App's doing. */
function markUnreached(rows: ComparedRow[], side: 0 | 1, { verdict }: JourneyRun): void {
  if (verdict === 'passed') return
  const last = rows.findLastIndex(
    ({ kind, sides }) => sides[side] && kind !== 'check' && kind !== 'error',
  )
  const lastPlace = rows[last]?.place ?? 0
  for (const [index, row] of rows.entries()) {
    const own = row.sides[side]
    // An error can end a run in mid-turn, while a check ends it only between turns.
    const isPast = row.place > lastPlace || (verdict === 'error' && index > last)
    const isMissing = own ? own.status === 'not-evaluated' : row.kind !== 'error'
    if (row.likeness === 'different' && isMissing && (isPast || row.kind === 'answer'))
      row.likeness = 'unreached'
  }
}

/** A model rarely repeats its words, so they are the parting only where nothing else explains it. */
function partingOf(rows: ComparedRow[]): ComparedRow | undefined {
  const first = rows.find(({ likeness }) => likeness === 'different')
  if (first && first.kind !== 'check') return first
  const place = first?.place ?? Infinity
  const reworded = rows.find(
    (row) => row.likeness === 'reworded' && (place === Infinity || row.place === place),
  )
  return reworded ?? first
}

/** Two runs, step beside step. */
export function compareRuns(left: JourneyRun, right: JourneyRun): Comparison {
  const [a, b] = [stepsOf(left), stepsOf(right)]
  const discounter = createDiscounter(left, right)
  const places = [...new Set([...a, ...b].map(({ place }) => place))].sort((x, y) => x - y)
  const rows = places.flatMap((place) => {
    const here = (step: RunStep) => step.place === place
    return align(a.filter(here), b.filter(here)).flatMap((sides) => {
      const kind = (sides[0] ?? sides[1])?.kind
      return kind ? { kind, place, sides, ...judge(sides, discounter) } : []
    })
  })
  markUnreached(rows, 0, left)
  markUnreached(rows, 1, right)
  return { rows, parting: partingOf(rows) }
}
