import { plural } from '../../format.ts'
import { totalUsage, usageText } from '../../model/usage.ts'
import type { CheckResult, JourneyRun } from '../run.ts'
import { formatPassRate, summariseRuns } from '../summarise-runs.ts'
import { countResults, type JourneyResult } from './journey-result.ts'

export const verdictWords: Record<JourneyRun['verdict'], string> = {
  running: 'Running',
  passed: 'Passed',
  failed: 'Failed',
  unjudged: 'Not judged',
  error: 'Error',
}

export const statusWords: Record<CheckResult['status'], string> = {
  pending: 'Pending',
  passed: 'Passed',
  failed: 'Failed',
  warning: 'Warning',
  'not-evaluated': 'Not evaluated',
}

export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`

export const checkTitle = ({ turn, title }: Pick<CheckResult, 'turn' | 'title'>) =>
  turn ? `Turn ${turn}: ${title}` : title

export const runFacts = ({ app, release, durationMs, toolCalls, usage }: JourneyRun) =>
  `${app}, ${release ? `release ${release}, ` : ''}${seconds(durationMs)}, ${plural(toolCalls, 'tool call')}${usage ? `, ${usageText(totalUsage(usage))}` : ''}`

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
    `${passed} passed`,
    failed > 0 && `${failed} failed`,
    unjudged > 0 && `${unjudged} not judged`,
    errors > 0 && plural(errors, 'error'),
    drafts > 0 && `${plural(drafts, 'draft')} skipped`,
    skipped && `${skipped} skipped`,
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
