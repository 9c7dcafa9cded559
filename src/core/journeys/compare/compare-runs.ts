import { diffArrays } from 'diff'
import type { JourneyRun } from '../run.ts'
import { type RunStep, stepsOf } from './run-steps.ts'
import { isSameValue, withoutPassing } from './same-value.ts'

type Pair = [left: RunStep | undefined, right: RunStep | undefined]

export interface ComparedRow extends Pick<RunStep, 'kind' | 'place'> {
  sides: Pair
  /** `reworded` is a reply in other words, with the same figures. */
  likeness: 'same' | 'reworded' | 'different'
  /** The fields that differ, where both runs took the step. */
  changed: string[]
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
  const kinds = ['prompt', 'tool', 'transaction', 'reply', 'error', 'check']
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

const figuresIn = ({ text }: RunStep) =>
  [
    ...new Set(
      withoutPassing(text)
        .toLowerCase()
        .match(/0x[\da-f]+|\d+(?:[.,]\d+)*/g),
    ),
  ]
    .sort()
    .join(' ')

function judge([a, b]: Pair, left: JourneyRun, right: JourneyRun) {
  if (!a || !b || slotOf(a) !== slotOf(b)) return { likeness: 'different' as const, changed: [] }
  const isSame = (field: string, one: string | undefined, other: string | undefined) =>
    one !== undefined &&
    other !== undefined &&
    isSameValue(
      field,
      { text: one, startedAt: left.startedAt },
      { text: other, startedAt: right.startedAt },
    )
  const changed = [...new Set([...a.fields.keys(), ...b.fields.keys()])].filter(
    (field) => !isSame(field, a.fields.get(field), b.fields.get(field)),
  )
  if (changed.length === 0) return { likeness: 'same' as const, changed }
  const isReworded = a.kind === 'reply' && isSame('', figuresIn(a), figuresIn(b))
  return { likeness: isReworded ? ('reworded' as const) : ('different' as const), changed }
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
  const places = [...new Set([...a, ...b].map(({ place }) => place))].sort((x, y) => x - y)
  const rows = places.flatMap((place) => {
    const here = (step: RunStep) => step.place === place
    return align(a.filter(here), b.filter(here)).flatMap((sides) => {
      const kind = (sides[0] ?? sides[1])?.kind
      return kind ? { kind, place, sides, ...judge(sides, left, right) } : []
    })
  })
  return { rows, parting: partingOf(rows) }
}
