import { type JourneyResult, overallVerdict } from '#core/journeys/reports/journey-result.ts'
import { type ExitStatus, exitStatus } from '../exit-status.ts'
import { causeOf, describeError, explainError } from '../explain-error.ts'
import type { CommandContext } from '../open-backend.ts'

/** Says once what kept all of these from running, and gives each that reason for the reports. */
export function couldNotRun(
  files: string[],
  caught: unknown,
  { terminal, signal }: CommandContext,
): JourneyResult[] {
  const error = causeOf(caught, signal)
  explainError(error, terminal)
  const { message, hint, detail } = describeError(error)
  const reason = [message, hint, detail].filter(Boolean).join(' ')
  return files.map((file) => ({ file, runs: [], notRun: { kind: 'error', reason } }))
}

export function exitStatusOf(results: JourneyResult[]): ExitStatus {
  const verdict = overallVerdict(results)
  return verdict === 'passed' || verdict === 'failed' ? exitStatus[verdict] : exitStatus.couldNotRun
}
