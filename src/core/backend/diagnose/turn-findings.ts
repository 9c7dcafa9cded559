import { hasCode, type PlaygroundError, wantsKey } from '../../base/errors.ts'
import { keyRefusal } from './check-app.ts'
import { type DiagnosisStep, failed, type Report } from './report.ts'

function stepOf(error: PlaygroundError): DiagnosisStep | undefined {
  if (hasCode(error, 'app-unknown', 'app-inactive', 'app-loading')) return 'app'
  if (wantsKey(error)) return 'key'
  if (hasCode(error, 'out-of-credit', 'builder-debt', 'rate-limited')) return 'turn'
  return undefined
}

/** A message that was refused just now overrules what the reads suggested. */
export function withRefusal(report: Report, error: PlaygroundError, hasKey: boolean): Report {
  const step = stepOf(error) ?? 'turn'
  // Absence from the list was only a suspicion, and must not hide a cause that is certain.
  const isAppDoubted = report.app?.status === 'failed' && report.app.doubt && stepOf(error)
  return {
    ...report,
    ...(isAppDoubted && { app: { status: 'unchecked', note: 'It is not in the list.' } }),
    [step]: step === 'key' ? keyRefusal(error, hasKey) : failed(error),
  }
}

/** An earlier refusal may be out of date, so it only fills in for a step that could not be checked. */
export function withEarlierRefusal(
  report: Report,
  error: PlaygroundError | undefined,
  hasKey: boolean,
): Report {
  // The key has most likely been added since.
  if (hasKey && hasCode(error, 'key-required')) return report
  const step = error && stepOf(error)
  if (!error || !step || report[step]?.status !== 'unchecked') return report
  const doubt =
    "This comes from this tab's last failed message, which may have gone to another App or be out of date. A test message shows whether it holds."
  return { ...report, [step]: failed(error, doubt) }
}
