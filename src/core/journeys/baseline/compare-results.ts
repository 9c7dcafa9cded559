import { isOneRelease } from '../../backend/read-release.ts'
import { fisherTest, type Tally } from './fisher-test.ts'
import { type ComparedJourney, type ComparedRun, tookPlace } from './parse-baseline.ts'

/** In the order in which they are reported. */
export const changes = [
  'regression',
  'fix',
  'improvement',
  'still-failing',
  'not-evaluated',
  'added',
  'removed',
  'unchanged',
] as const

export const significance = 0.05

export interface CheckComparison {
  change: (typeof changes)[number]
  title: string
  turn: number | undefined
  expected: string
  /** Absent on the side whose journey has no such check. */
  before: Tally | undefined
  after: Tally | undefined
  /** Present where the rate has changed. */
  p: number | undefined
  /** From a present run in which the check did not hold. */
  observed: string | undefined
}

/** The runs of one journey, model and release. `leftOut` counts errors and other releases' runs. */
export interface Side {
  app: string
  release: string | undefined
  runs: number
  leftOut: number
}

export interface JourneyComparison {
  file: string
  model: string | undefined
  /** Absent on a side with no finished run. There are then no checks. */
  before: Side | undefined
  after: Side | undefined
  /** Even a check that went from always holding to never could have done so by chance. */
  hasTooFewRepeats: boolean
  hasOtherPrompts: boolean
  checks: CheckComparison[]
}

/** Rates never mix releases, so where a deploy came in mid-round the last release stands. */
function ofLastRelease(runs: ComparedRun[]): ComparedRun[] {
  const finished = runs.filter(tookPlace).sort((a, b) => a.startedAt - b.startedAt)
  const last = finished.findLast(({ release }) => isOneRelease(release)) ?? finished.at(-1)
  return finished.filter(({ release }) => release === last?.release)
}

/** A check is known by what it asks. Its id is only its place, which an edit can shift. */
function checksOf(runs: ComparedRun[]) {
  const found = new Map<string, ComparedRun['checks']>()
  for (const { checks } of runs) {
    const twins = new Map<string, number>()
    for (const check of checks) {
      const asked = JSON.stringify([check.turn, check.title, check.expected])
      twins.set(asked, (twins.get(asked) ?? 0) + 1)
      const key = `${asked}${twins.get(asked)}`
      found.set(key, [...(found.get(key) ?? []), check])
    }
  }
  return found
}

const isBroken = ({ status }: { status: string }) => status === 'failed' || status === 'warning'

function tally(results: ComparedRun['checks']): Tally {
  const held = results.filter(({ status }) => status === 'passed').length
  return { held, judged: held + results.filter(isBroken).length }
}

function changeOf(before: Tally | undefined, after: Tally | undefined, runs: number) {
  if (!before) return 'added'
  if (!after) return 'removed'
  if (before.judged === 0 || after.judged === 0) return 'not-evaluated'
  const gain = after.held * before.judged - before.held * after.judged
  if (gain < 0) return 'regression'
  if (after.held < after.judged) return gain > 0 ? 'improvement' : 'still-failing'
  // It may be broken in just those runs that never reached it.
  if (after.judged < runs) return 'not-evaluated'
  return gain > 0 ? 'fix' : 'unchanged'
}

function compareChecks(earlier: ComparedRun[], present: ComparedRun[]): CheckComparison[] {
  const [was, is] = [checksOf(earlier), checksOf(present)]
  const compared = [...new Map([...is, ...was])].flatMap(([key, [first]]) => {
    if (!first) return []
    const { title, turn, expected } = first
    const [before, after] = [was.get(key), is.get(key)].map((results) => results && tally(results))
    const change = changeOf(before, after, present.length)
    const hasMoved = change === 'regression' || change === 'fix' || change === 'improvement'
    const p = before && after && hasMoved ? fisherTest(before, after) : undefined
    const observed = is.get(key)?.find(isBroken)?.observed
    return { change, title, turn, expected, before, after, p, observed } as const
  })
  return compared.sort((a, b) => changes.indexOf(a.change) - changes.indexOf(b.change))
}

function sideOf(used: ComparedRun[], all: ComparedRun[]): Side | undefined {
  const [first] = used
  const runs = used.length
  return first && { app: first.app, release: first.release, runs, leftOut: all.length - runs }
}

/** A run that fails stops early, so the longest has the most of its journey's prompts. */
const promptsOf = (runs: ComparedRun[]) =>
  runs.toSorted((a, b) => b.turns.length - a.turns.length)[0]?.turns.map(({ prompt }) => prompt) ??
  []

function compareJourney(file: string, earlier: ComparedRun[], present: ComparedRun[]) {
  const models = new Set([...present, ...earlier].map(({ model }) => model))
  return [...models].map((model): JourneyComparison => {
    const onModel = (runs: ComparedRun[]) => runs.filter((run) => run.model === model)
    const [was, is] = [ofLastRelease(onModel(earlier)), ofLastRelease(onModel(present))]
    const canCompare = was.length > 0 && is.length > 0
    const [always, never] = [
      { held: was.length, judged: was.length },
      { held: 0, judged: is.length },
    ]
    const prompts = promptsOf(is)
    return {
      file,
      model,
      before: sideOf(was, onModel(earlier)),
      after: sideOf(is, onModel(present)),
      hasTooFewRepeats: canCompare && fisherTest(always, never) > significance,
      hasOtherPrompts: promptsOf(was).some((prompt, at) => prompt !== (prompts[at] ?? prompt)),
      checks: canCompare ? compareChecks(was, is) : [],
    }
  })
}

const byPath = ({ file }: ComparedJourney) => file.replaceAll('\\', '/').replace(/^(\.\/)+/, '')
const byStory = ({ runs: [run] }: ComparedJourney) => run && JSON.stringify([run.app, run.story])

/** By path, or else by a story that is one journey's alone: a checkout's folder differs between jobs. */
function pairUp(baseline: readonly ComparedJourney[], results: readonly ComparedJourney[]) {
  const pairs = new Map<ComparedJourney, ComparedJourney>()
  const unpaired = new Set(baseline)
  for (const keyOf of [byPath, byStory]) {
    const waiting = results.filter((result) => !pairs.has(result))
    for (const result of waiting) {
      const key = keyOf(result)
      const isAlike = (other: ComparedJourney) => keyOf(other) === key
      const [only, another] = [...unpaired].filter(isAlike)
      if (!key || !only || another || waiting.filter(isAlike).length > 1) continue
      pairs.set(result, only)
      unpaired.delete(only)
    }
  }
  return { pairs, unpaired }
}

/** What has changed since a baseline, for each journey and model of either side. */
export function compareResults(
  baseline: readonly ComparedJourney[],
  results: readonly ComparedJourney[],
): JourneyComparison[] {
  const { pairs, unpaired } = pairUp(baseline, results)
  return [
    ...results.flatMap((result) =>
      compareJourney(result.file, pairs.get(result)?.runs ?? [], result.runs),
    ),
    ...[...unpaired].flatMap(({ file, runs }) => compareJourney(file, runs, [])),
  ]
}
