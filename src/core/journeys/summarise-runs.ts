import type { JourneyRun } from './run.ts'

type Run = Omit<JourneyRun, 'log'>

/** Several runs of one journey on one model: a cell of the grid. */
export interface RunSummary {
  model: string | undefined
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
}

function median(values: number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b)
  const [low, high] = [
    sorted[Math.ceil(sorted.length / 2) - 1],
    sorted[Math.floor(sorted.length / 2)],
  ]
  return low === undefined || high === undefined ? undefined : (low + high) / 2
}

function summarise(model: string | undefined, runs: Run[]): RunSummary {
  const count = (verdict: JourneyRun['verdict']) =>
    runs.filter((run) => run.verdict === verdict).length
  const [passed, failed] = [count('passed'), count('failed')]
  const completed = runs.filter(({ verdict }) => verdict !== 'error')
  const checks = completed.flatMap((run) => run.checks)
  const held = new Set(checks.filter(({ status }) => status === 'passed').map(({ id }) => id))
  const flaky = checks.filter(
    ({ id, status }) => (status === 'failed' || status === 'warning') && held.has(id),
  )
  return {
    model,
    passed,
    failed,
    unjudged: count('unjudged'),
    errors: count('error'),
    passRate: passed + failed > 0 ? passed / (passed + failed) : undefined,
    flaky: [...new Set(flaky.map(({ title, turn }) => (turn ? `Turn ${turn}: ${title}` : title)))],
    medianMs: median(completed.map(({ durationMs }) => durationMs)),
    medianToolCalls: median(completed.map(({ toolCalls }) => toolCalls)),
  }
}

/** One summary for each model among the finished runs of a journey. */
export function summariseRuns(runs: readonly Run[]): RunSummary[] {
  const finished = runs.filter(({ verdict }) => verdict !== 'running')
  return [...new Set(finished.map(({ model }) => model))].map((model) =>
    summarise(
      model,
      finished.filter((run) => run.model === model),
    ),
  )
}
