import { diffArrays } from 'diff'
import type { JourneyRun } from '../run.ts'
import { type RunStep, stepsOf } from './run-steps.ts'
import { isIssuedId, isSameValue, withoutPassing } from './same-value.ts'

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

function figuresIn(text: string): string {
  const figures = withoutPassing(text.toLowerCase()).match(/0x[\da-f]+|\d+(?:[.,]\d+)*/g)
  return [...new Set(figures)].sort().join(' ')
}

/** Judges pairs in their order, since an id that a tool hands out comes back in later steps. */
function createJudge(left: JourneyRun, right: JourneyRun) {
  /** The left run's ids, by those that the right run was given in their place. */
  const leftIds = new Map<string, string>()
  // Outside a field for ids, a short one is more likely a count or an amount.
  const inLeftIds = (text: string, field: string) =>
    text.replace(/id$/i.test(field) ? /[\w-]+/g : /[\w-]{4,}/g, (id) => leftIds.get(id) ?? id)
  const isAlike = (field: string, a: string, b: string) =>
    isSameValue(field, { ...left, text: a }, { ...right, text: b })

  function isSame(field: string, a: string | undefined, b: string | undefined): boolean {
    if (a === undefined || b === undefined) return false
    if (a === b) return true
    if (!isIssuedId(field)) return isAlike(field, a, b) || isAlike(field, a, inLeftIds(b, field))
    leftIds.set(b, a)
    return true
  }

  return ([a, b]: Pair): Pick<ComparedRow, 'likeness' | 'changed'> => {
    if (!a || !b || slotOf(a) !== slotOf(b)) return { likeness: 'different', changed: [] }
    const changed = [...new Set([...a.fields.keys(), ...b.fields.keys()])].filter(
      (field) => !isSame(field, a.fields.get(field), b.fields.get(field)),
    )
    if (changed.length === 0) return { likeness: 'same', changed }
    const isReworded =
      a.kind === 'reply' && isAlike('', figuresIn(a.text), figuresIn(inLeftIds(b.text, '')))
    return { likeness: isReworded ? 'reworded' : 'different', changed }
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
  const judge = createJudge(left, right)
  const places = [...new Set([...a, ...b].map(({ place }) => place))].sort((x, y) => x - y)
  const rows = places.flatMap((place) => {
    const here = (step: RunStep) => step.place === place
    return align(a.filter(here), b.filter(here)).flatMap((sides) => {
      const kind = (sides[0] ?? sides[1])?.kind
      return kind ? { kind, place, sides, ...judge(sides) } : []
    })
  })
  return { rows, parting: partingOf(rows) }
}
