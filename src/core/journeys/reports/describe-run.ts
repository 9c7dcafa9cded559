import { riskLines } from '../../review/risk-lines.ts'
import type { JourneyRun } from '../run.ts'
import { misfitTexts, replayCaveat } from './tape-wording.ts'
import { callsTitle, checkTitle, verdictWords } from './wording.ts'

/** Further lines get a margin, so that outside text cannot pass for ours or for a CI command. */
const labelled = (label: string, text: string) =>
  `${label} ${text.replace(/\r\n?|\n/g, '\n    | ')}`

/** A run's tool calls, with their arguments and results. */
export function describeCalls(run: JourneyRun): string {
  const lines = (run.calls ?? []).flatMap(({ name, status, args, result }) => [
    labelled('  Call:', `${name} (${status})`),
    ...(args === undefined ? [] : [labelled('    Arguments:', args)]),
    ...(result === undefined ? [] : [labelled('    Result:', result)]),
  ])
  return lines.length > 0 ? [callsTitle(run), ...lines].join('\n') : ''
}

/** What a reader needs beside a run's verdict, as plain text. Empty for a clean pass that staged nothing. */
export function describeRun(run: JourneyRun): string {
  const { verdict, error, checks, problems, reviews = [], turns } = run
  const lines: string[] = []
  if (error) lines.push(labelled('Error:', `${error.message} ${error.hint}`))
  if (error?.detail) lines.push(labelled('  Detail:', error.detail))
  const misfits = misfitTexts(run).map((text) => labelled('Tape:', text))

  // After a failure or an error, the checks that were never reached would bury its cause.
  const isCutShort = verdict === 'failed' || verdict === 'error' || misfits.length > 0
  for (const check of checks) {
    if (check.status === 'passed' || (check.status === 'not-evaluated' && isCutShort)) continue
    lines.push(
      labelled(`${verdictWords[check.status]}:`, checkTitle(check)),
      labelled('  Expected:', check.expected),
      labelled('  Observed:', check.observed),
      ...(check.tools?.expected ?? []).map((tool) =>
        labelled('  Expected tool:', `${tool.name}: ${tool.description}`),
      ),
      ...(check.tools?.chosen ?? []).map((tool) =>
        labelled('  Chosen tool:  ', `${tool.name}: ${tool.description}`),
      ),
    )
  }
  const caveat = replayCaveat(run)
  lines.push(...misfits, ...(caveat ? [labelled('Replayed:', caveat)] : []))
  for (const problem of problems) lines.push(labelled('Problem:', problem))
  for (const review of reviews) {
    lines.push(
      labelled(`Request (${review.state}):`, review.headline),
      ...riskLines(review).map((line) => labelled('  -', line)),
    )
  }
  for (const [index, { prompt, tools, answer }] of isCutShort ? turns.entries() : []) {
    lines.push(
      `Turn ${index + 1}`,
      labelled('  User:', prompt),
      labelled('  Tools:', tools.join(', ') || 'none'),
      labelled('  App:', answer || '(no answer)'),
    )
  }
  return lines.join('\n')
}
