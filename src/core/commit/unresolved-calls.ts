import type { Card } from '../thread/cards.ts'
import type { Outcome, RecordStep } from '../thread/outcome.ts'
import type { CallPayload } from '../thread/request.ts'
import { type CommitRecord, hasEnded } from './commit-record.ts'

/** A send that nobody is watching any more is worth a warning for this long. */
const warnForMs = 24 * 60 * 60_000

function mayYetPay({ progress }: RecordStep, isRunning: boolean, now: number): boolean {
  const { state, hash, nonceSpent, since = 0 } = progress
  const isRecent = now - since < warnForMs
  switch (state) {
    case 'untouched':
      return isRunning
    case 'opening':
    case 'prompting':
    case 'pending':
      return true
    case 'unknown':
      return !nonceSpent
    case 'dismissed':
      return !nonceSpent && isRecent
    case 'mismatched':
    case 'unestablished':
      return hash !== undefined && isRecent
    default:
      return false
  }
}

/** The calls of a request that are on their way, or may have paid without showing as Confirmed. */
export function unresolvedCalls(outcome: Outcome, now = Date.now()): CallPayload[] {
  const isRunning = outcome.running && !hasEnded(outcome)
  return outcome.steps.flatMap((step) => {
    const { payload } = step.request
    return payload.kind === 'call' && mayYetPay(step, isRunning, now) ? payload : []
  })
}

/**
 * What a card could pay a second time. Its own record is left out, which for a card as it was
 * clicked may have been made since.
 */
export function unresolvedBeside(
  { request: [first], stageIds }: Card,
  sessionId: string | undefined,
  records: CommitRecord[],
  now = Date.now(),
): CallPayload[] {
  const isOwn = ({ origin, requestId, steps }: CommitRecord) =>
    origin.sessionId === sessionId &&
    (first ? first.requestId === requestId : steps[0]?.request.stageId === stageIds[0])
  return records.flatMap((record) => (isOwn(record) ? [] : unresolvedCalls(record, now)))
}
