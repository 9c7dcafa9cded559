import {
  hasEnded,
  hasLanded,
  mayHaveLanded,
  sentHashOf,
  shortfallOf,
} from '../../commit/commit-record.ts'
import type { Outcome, RecordStep, Told } from '../../thread/outcome.ts'
import { readStageId } from './pending-list.ts'

const numberOf = ({ request }: RecordStep) => readStageId(request.stageId).number

function transactionCallback(steps: RecordStep[], result: object) {
  const byOwnKey = { aa_requested_mode: 'none', aa_resolved_mode: 'none', execution_kind: 'eoa' }
  // The modes are left out for a smart account, whose kind a wallet does not name.
  const isPlain = ({ progress: { atomic, mined } }: RecordStep) =>
    !atomic && (mined?.via ?? 'direct') === 'direct'
  const payload = {
    ...result,
    pending_tx_ids: steps.map(numberOf),
    ...(steps.every(isPlain) && byOwnKey),
    batched: steps.some(({ progress }) => progress.atomic),
    call_count: steps.length,
  }
  return { type: 'wallet:tx_complete', payload }
}

/** What the callbacks say of a step. A failure's kind is in its words alone. */
export function toldOf(outcome: Outcome, step: RecordStep): Told | undefined {
  const { state } = step.progress
  if (state === 'signed') return 'signed'
  if (hasLanded(step)) return state === 'confirmed' ? 'sent' : undefined
  if (!hasEnded(outcome)) return undefined
  if (mayHaveLanded(step)) return 'doubt'
  if (state === 'untouched') return outcome.declined ? 'rejected' : 'skipped'
  return state === 'rejected' || state === 'disowned' ? 'rejected' : 'failed'
}

/**
 * The callbacks for the steps that the server has not heard of: a success for those that landed,
 * then a failure for the rest, so that the App asks for none of them again.
 */
export function callbacksFor(outcome: Outcome, isUntold: (step: RecordStep) => boolean): object[] {
  const untold = outcome.steps.filter(isUntold)
  const failure = { status: 'failed', error: shortfallOf(outcome) }
  const hasFailures = hasEnded(outcome) && !outcome.steps.every(hasLanded)
  const [first] = untold
  if (first?.request.handle === 'signature') {
    const { signature } = first.progress
    if (!signature && !hasFailures) return []
    const result = signature ? { status: 'success', signature } : failure
    const payload = {
      ...result,
      description: first.request.label,
      pending_eip712_id: numberOf(first),
    }
    return [{ type: 'wallet_eip712_response', payload }]
  }

  const landed = untold.filter(({ progress }) => progress.state === 'confirmed')
  const rest = hasFailures ? untold.filter((step) => !hasLanded(step)) : []
  return [
    ...(landed.length > 0
      ? [transactionCallback(landed, { status: 'success', txHash: landed.at(-1)?.progress.hash })]
      : []),
    ...(rest.length > 0
      ? [
          transactionCallback(rest, {
            ...failure,
            txHash: rest.map(sentHashOf).find(Boolean) ?? '',
          }),
        ]
      : []),
  ]
}
