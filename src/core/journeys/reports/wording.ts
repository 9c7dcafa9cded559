import { plural } from '../../base/format.ts'
import { groupBy } from '../../base/group-by.ts'
import { totalUsage, usageText } from '../../thread/model/usage.ts'
import type { CheckResult, JourneyRun } from '../run.ts'
import { formatPassRate, summariseRuns } from '../summarise-runs.ts'
import { countResults, type JourneyResult } from './journey-result.ts'

/** What became of a run or a check, as the page, the terminal and the reports all say it. */
export const verdictWords = {
  unasked: 'Not asked',
  pending: 'Waiting',
  running: 'Running',
  passed: 'Passed',
  failed: 'Failed',
  warning: 'Warning',
  'not-evaluated': 'Not evaluated',
  unjudged: 'Not judged',
  error: 'Error',
  stopped: 'Stopped',
  skipped: 'Skipped',
  draft: 'Skipped',
}

export type Verdict = keyof typeof verdictWords

const countOf = (count: number, verdict: Verdict) =>
  verdict === 'error' ? plural(count, 'error') : `${count} ${verdictWords[verdict].toLowerCase()}`

/** Such as "3 passed · 2 errors". */
export const tallyOf = (verdicts: readonly Verdict[]) =>
  groupBy(verdicts, String)
    .flatMap((alike) => (alike[0] ? countOf(alike.length, alike[0]) : []))
    .join(' · ')

export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`

export const checkTitle = ({ turn, title }: Pick<CheckResult, 'turn' | 'title'>) =>
  turn ? `Turn ${turn}: ${title}` : title

export const runFacts = ({ app, release, durationMs, toolCalls, usage, tape }: JourneyRun) =>
  `${app}, ${tape?.mode === 'replay' ? 'replayed, ' : ''}${release ? `release ${release}, ` : ''}${seconds(durationMs)}, ${plural(toolCalls, 'tool call')}${usage ? `, ${usageText(totalUsage(usage))}` : ''}`

/** Says so where a run made more calls than it kept. */
export const callsTitle = ({ calls = [], toolCalls }: JourneyRun) =>
  calls.length < toolCalls ? `The first ${calls.length} of ${toolCalls} tool calls` : 'Tool calls'

/** What tells a run from the others of its journey, such as "fast-model, run 2". */
export function runVariant(run: JourneyRun, runs: readonly JourneyRun[]): string {
  const repeats = runs.filter(({ model }) => model === run.model)
  const repeat = repeats.length > 1 && `run ${repeats.indexOf(run) + 1}`
  return [run.model, repeat].filter(Boolean).join(', ')
}

export function totalsText(results: readonly JourneyResult[]): string {
  const { passed, failed, unjudged, errors, drafts, skipped } = countResults(results)
  return [
    countOf(passed, 'passed'),
    failed > 0 && countOf(failed, 'failed'),
    unjudged > 0 && countOf(unjudged, 'unjudged'),
    errors > 0 && countOf(errors, 'error'),
    drafts > 0 && `${plural(drafts, 'draft')} skipped`,
    skipped && countOf(skipped, 'skipped'),
  ]
    .filter(Boolean)
    .join(', ')
}

/** A header, then a row for each journey, model and release. Absent when nothing ran more than once. */
export function gridOf(results: readonly JourneyResult[]): string[][] | undefined {
  if (results.every(({ runs }) => runs.length < 2)) return undefined
  const hasReleases = results.some(({ runs }) => runs.some(({ release }) => release))
  const ifReleases = (cell: string) => (hasReleases ? [cell] : [])
  const rows = results.flatMap(({ file, runs }) =>
    summariseRuns(runs).map((cell) => [
      file,
      cell.model ?? 'default',
      ...ifReleases(cell.release ?? 'unknown'),
      cell.passRate === undefined
        ? '-'
        : `${formatPassRate(cell)} (${cell.passed}/${cell.passed + cell.failed})`,
      String(cell.unjudged),
      String(cell.errors),
      cell.medianMs === undefined ? '-' : seconds(cell.medianMs),
      String(cell.medianToolCalls ?? '-'),
      cell.flaky.join('; ') || '-',
    ]),
  )
  return [
    [
      'Journey',
      'Model',
      ...ifReleases('Release'),
      'Pass rate',
      'Not judged',
      'Errors',
      'Time',
      'Tool calls',
      'Flaky checks',
    ],
    ...rows,
  ]
}
