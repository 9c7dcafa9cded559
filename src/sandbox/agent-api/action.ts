import type { BatchRequest } from '../engine/batch-request.ts'
import type { SignatureRequest } from '../engine/signature-request.ts'
import type { Entry, Happening, Thread } from '../engine/thread.ts'
import { executeRequest, stageId } from './commit-view.ts'
import { messageCommitCall, signRequest } from './message-commit-view.ts'

type WalletRequest = Extract<Entry, { kind: 'wallet-request' | 'signature-request' }>

export type Action = {
  id: string
  turnId: string
  /** The engine's turn that answers once the wallet is done. */
  followUpId: string
  revision: number
  state: 'pending' | 'submitted' | 'completed' | 'rejected' | 'expired' | 'failed'
  /** The engine's own object, which changes as the request settles. */
  subject: BatchRequest | SignatureRequest
  pointsToCommits: boolean
  createdAt: number
  result?: object
}

export function newAction(
  { batches, signatureRequests }: Thread,
  entry: WalletRequest,
  place: Pick<Action, 'turnId' | 'pointsToCommits'>,
): Action {
  const copy = entry.kind === 'wallet-request' ? entry.batch : entry.request
  const subject = [...batches, ...signatureRequests].find(({ id }) => id === copy.id) ?? copy
  const onlyStep = 'steps' in subject && subject.steps.length === 1 ? subject.steps[0] : undefined
  return {
    ...place,
    id: `act_${subject.id}`,
    followUpId: `broadcast-terminal:${(onlyStep ?? subject).id}`,
    revision: 0,
    state: 'pending',
    subject,
    createdAt: entry.at,
  }
}

/** The state in which the engine has left it, once it has. A half-landed batch has failed. */
export function endOf({ subject }: Action) {
  const outcomes =
    'steps' in subject ? subject.steps.map(({ outcome }) => outcome) : [subject.outcome?.state]
  if (outcomes.includes(undefined)) return undefined
  if (outcomes.every((outcome) => outcome === 'confirmed')) return 'completed'
  const [first] = outcomes
  return first === 'rejected' || first === 'expired' ? first : 'failed'
}

function requestOf({ subject, pointsToCommits }: Action) {
  if (!('steps' in subject)) return signRequest(subject)
  const request = executeRequest(subject)
  return pointsToCommits ? { ...request, commitStages: subject.steps.map(stageId) } : request
}

export function actionFields(action: Action) {
  const { id, revision, state, result, createdAt, subject } = action
  return {
    type: 'action',
    ...{ id, revision, state },
    request: requestOf(action),
    result: result ?? null,
    created_at: Math.floor(createdAt / 1000),
    expires_at: Math.floor(subject.expiresAt / 1000),
  }
}

/** The tool call that asks the wallet, as it was before Commits: its result holds only ids. */
export function walletToolCall(entry: WalletRequest): Happening {
  const status = 'pending_approval'
  if (entry.kind === 'signature-request') {
    const { request } = entry
    const result = { status, pending_eip712_id: request.stageNumber }
    return { kind: 'tool', callId: request.callId, call: messageCommitCall(request), result }
  }
  const { callId, toolCall: call, steps, chainId } = entry.batch
  const tx_ids = steps.map((step) => step.call.id)
  return { kind: 'tool', callId, call, result: { status, tx_ids, chain_id: chainId } }
}
