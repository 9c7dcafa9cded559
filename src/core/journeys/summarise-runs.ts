import { groupBy } from '../base/group-by.ts'
import { totalUsage, type Usage } from '../thread/model/usage.ts'
import type { JourneyRun } from './run.ts'

type Run = Omit<JourneyRun, 'log'>

/** Several runs of one journey on one model and one release: a cell of the grid. */
export interface RunSummary {
  model: string | undefined
  release: string | undefined
  passed: number
  failed: number
  unjudged: number
  errors: number
  /** Of the runs that were judged, so that an outage does not count against the App. */
  passRate: number | undefined
  /** The titles of checks that held in one run and not in another. */
  flaky: string[]
  medianMs: number | undefined
  medianToolCalls: number | undefined
  /** Of all these runs together, whatever came of them. */
  usage: Usage | undefined
}

function median(values: number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b)
  const [low, high] = [
    sorted[Math.ceil(sorted.length / 2) - 1],
    sorted[Math.floor(sorted.length / 2)],
  ]
  return low === undefined || high === undefined ? undefined : (low + high) / 2
}

function summarise(runs: Run[]): RunSummary {
  const count = (verdict: JourneyRun['verdict']) =>
    runs.filter((run) => run.verdict === verdict).length
  const [passed, failed] = [count('passed'), count('failed')]
  const completed = runs.filter(({ verdict }) => verdict !== 'error')
  const checks = completed.flatMap((run) => run.checks)
  const held = new Set(checks.filter(({ status }) => status === 'passed').map(({ id }) => id))
  const flaky = checks.filter(
    ({ id, status }) => (status === 'failed' || status === 'warning') && held.has(id),
  )
  const used = runs.flatMap(({ usage = [] }) => usage)
  return {
    model: runs[0]?.model,
    release: runs[0]?.release,
    passed,
    failed,
    unjudged: count('unjudged'),
    errors: count('error'),
    passRate: passed + failed > 0 ? passed / (passed + failed) : undefined,
    flaky: [...new Set(flaky.map(({ title, turn }) => (turn ? `Turn ${turn}: ${title}` : title)))],
    medianMs: median(completed.map(({ durationMs }) => durationMs)),
    medianToolCalls: median(completed.map(({ toolCalls }) => toolCalls)),
    usage: used.length > 0 ? totalUsage(used) : undefined,
  }
}

/** One summary for each model and release among the finished runs of a journey. */
export function summariseRuns(runs: readonly Run[]): RunSummary[] {
  const finished = runs.filter(({ verdict }) => verdict !== 'running')
  return groupBy(finished, ({ model, release }) => JSON.stringify([model, release])).map(summarise)
}

/** A pass rate as it is shown. It is rounded down, so that 100% means every run. */
export function formatPassRate({ passed, failed }: Pick<RunSummary, 'passed' | 'failed'>): string {
  return passed + failed > 0 ? `${Math.floor((100 * passed) / (passed + failed))}%` : '-'
}
