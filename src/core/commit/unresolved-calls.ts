import type { EarlierCall } from '../review/risks/rule.ts'
import type { Card } from '../thread/cards.ts'
import { paidNothing } from '../thread/mined.ts'
import type { Outcome, RecordStep } from '../thread/outcome.ts'
import { type CallPayload, isSameCall } from '../thread/request.ts'
import { promptOf, type Thread, type Turn } from '../thread/thread.ts'
import { type CommitRecord, hasEnded, isUnchecked } from './commit-record.ts'

/** A send that nobody is watching any more is worth a warning for this long. */
const warnForMs = 24 * 60 * 60_000

function mayYetPay({ progress }: RecordStep, outcome: Outcome, now: number): boolean {
  const { state, hash, nonceSpent, atomic, since = 0 } = progress
  const isRecent = now - since < warnForMs
  switch (state) {
    case 'untouched':
      return outcome.running && !hasEnded(outcome)
    case 'opening':
    case 'prompting':
    case 'pending':
      return true
    case 'unknown':
      // A refusal is Unknown only while a transaction is unaccounted for, whatever its nonce.
      return !nonceSpent || progress.refused !== undefined
    case 'dismissed':
      return !nonceSpent && isRecent
    case 'rejected':
    case 'failed':
      return isUnchecked(progress) && isRecent
    case 'mismatched': {
      const { mined } = (atomic && outcome.steps[0]?.progress) || progress
      return hash !== undefined && isRecent && !paidNothing(mined)
    }
    case 'unestablished':
      return hash !== undefined && isRecent
    default:
      return false
  }
}

/** The calls of a request that are on their way, or may have paid without showing as Confirmed. */
export function unresolvedCalls(outcome: Outcome, now = Date.now()): CallPayload[] {
  return outcome.steps.flatMap((step) => {
    const { payload } = step.request
    return payload.kind === 'call' && mayYetPay(step, outcome, now) ? payload : []
  })
}

/** The turn of the user's message that led to this one. The App starts turns of its own too. */
function askOf(turns: Thread['turns'], turnId: string | undefined): Turn | undefined {
  const all = [...turns.values()]
  const at = all.findIndex(({ id }) => id === turnId)
  return (at < 0 ? all : all.slice(0, at + 1)).findLast(promptOf)
}

export interface Beside {
  sessionId: string | undefined
  turns: Thread['turns']
  /** The journal's records for the card's chain. */
  records: CommitRecord[]
  titleOf(threadId: string): string | undefined
  now: number
}

/**
 * What a card could pay a second time: what is unresolved, and what landed without the knowledge
 * of whoever asked for the card. Its own record is left out, which for a card as it was clicked
 * may have been made since.
 */
export function unresolvedBeside(
  card: Card,
  { sessionId, turns, records, titleOf, now }: Beside,
): EarlierCall[] {
  const [first] = card.request
  const ask = askOf(turns, card.turnId)

  function landedUnknown({ request, progress }: RecordStep, { origin }: CommitRecord) {
    const { state, misreported, since = 0 } = progress
    const { payload, turnId } = request
    if (state !== 'confirmed' || payload.kind !== 'call') return []
    // The App has said that it was refused, which invites another try.
    if (misreported && now - since < warnForMs) return payload
    if (!ask || since < ask.startedAt) return []
    // One message may well ask for several payments, one after another.
    const isSameAsk = origin.sessionId === sessionId && askOf(turns, turnId) === ask
    const isRepeat = turnId === card.turnId && card.batch?.calls.some((c) => isSameCall(c, payload))
    return !isSameAsk || isRepeat ? payload : []
  }

  return records.flatMap((record) => {
    const { origin, requestId, steps } = record
    const isHere = origin.sessionId === sessionId
    const isSameRequest = first
      ? first.requestId === requestId
      : steps[0]?.request.stageId === card.stageIds[0]
    if (isHere && isSameRequest) return []
    const thread = isHere ? undefined : { title: titleOf(origin.threadId) }
    const landed = steps.flatMap((step) => landedUnknown(step, record))
    return [
      ...landed.map((call) => ({ ...call, thread, hasLanded: true })),
      ...unresolvedCalls(record, now).map((call) => ({ ...call, thread })),
    ]
  })
}
