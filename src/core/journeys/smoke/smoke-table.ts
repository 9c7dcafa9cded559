import { nothingStaged } from '../checks/wallet-checks.ts'
import type { JourneyResult } from '../reports/journey-result.ts'
import { seconds, verdictWords } from '../reports/wording.ts'
import type { JourneyRun } from '../run.ts'

function hasStaged({ checks, reviews = [] }: JourneyRun): boolean | undefined {
  const status = checks.find(({ title }) => title === nothingStaged.title)?.status
  // A turn that broke off never reaches the check, and may still have left a card.
  if (status === 'failed' || reviews.length > 0) return true
  return status === 'passed' ? false : undefined
}

/** One App's line. What is not known is absent. */
export function smokeRow({ file: app, runs: [run], notRun }: JourneyResult) {
  const turn = run?.turns[0]
  const unrun = notRun?.kind === 'skipped' ? ('skipped' as const) : ('error' as const)
  return {
    app,
    verdict: run?.verdict ?? unrun,
    release: run?.release,
    answered: turn?.isAnswered,
    firstWordMs: turn?.firstWordMs,
    totalMs: turn?.durationMs,
    toolErrors: turn?.toolErrors,
    staged: run && hasStaged(run),
  }
}

export type SmokeRow = ReturnType<typeof smokeRow>

export const smokeColumns = ['Release', 'Answered', 'First word', 'Total', 'Tool errors', 'Staged']

const yesOrNo = (fact: boolean) => (fact ? 'yes' : 'no')
const cell = <Value>(value: Value | undefined, show: (value: Value) => string = String) =>
  value === undefined ? '-' : show(value)

/** In the order of `smokeColumns`. */
export function smokeCells(row: Partial<SmokeRow>): string[] {
  return [
    cell(row.release),
    cell(row.answered, yesOrNo),
    cell(row.firstWordMs, seconds),
    cell(row.totalMs, seconds),
    cell(row.toolErrors),
    cell(row.staged, yesOrNo),
  ]
}

/** A header, then a row for each App. */
export function smokeTable(rows: SmokeRow[]): string[][] {
  return [
    ['App', ...smokeColumns, 'Result'],
    ...rows.map((row) => [row.app, ...smokeCells(row), verdictWords[row.verdict]]),
  ]
}
