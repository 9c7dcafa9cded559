import { usageByModel } from '../../thread/model/usage.ts'
import type { JourneyRun } from '../run.ts'

/** What became of one journey file. Every report is made from a list of these. */
export interface JourneyResult {
  file: string
  runs: JourneyRun[]
  /** Why it has no runs. `skipped` is a private App that a smoke test has no key for. */
  notRun?: { kind: 'draft' | 'skipped' | 'error'; reason: string }
}

/** Counts runs by verdict. A file that could not run counts as one error. */
export function countResults(results: readonly JourneyResult[]) {
  const outcomes = results.flatMap(({ runs, notRun }): string[] =>
    notRun ? [notRun.kind] : runs.map(({ verdict }) => verdict),
  )
  const count = (...kinds: string[]) => outcomes.filter((kind) => kinds.includes(kind)).length
  return {
    passed: count('passed'),
    failed: count('failed'),
    unjudged: count('unjudged'),
    errors: count('error', 'running'),
    drafts: count('draft'),
    skipped: count('skipped') || undefined,
  }
}

/** What a round used of each model. Empty unless it ran a builder's own App. */
export const usageOfResults = (results: readonly JourneyResult[]) =>
  usageByModel(results.flatMap(({ runs }) => runs.flatMap(({ usage = [] }) => usage)))

/** A failure outweighs an error, and nothing passes unless something ran. */
export function overallVerdict(results: readonly JourneyResult[]) {
  const { passed, failed, unjudged, errors } = countResults(results)
  if (failed > 0) return 'failed'
  if (errors > 0 || passed + unjudged === 0) return 'error'
  return unjudged > 0 ? 'unjudged' : 'passed'
}
