import * as z from 'zod/mini'
import { addressSchema } from '../../base/address.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { hashSchema, idSchema, lenient, maybe } from '../../base/schemas.ts'
import type { BackendForecast, Payload, RequestStep } from '../../thread/request.ts'
import { readSignable, readSignPayload, readTransaction, unsupported } from '../read-payload.ts'
import { forecastFields, readForecast } from './read-forecast.ts'

const text = lenient(z.string())

const knownStates = [
  'needs_signature',
  'awaiting_broadcast',
  'submitted',
  'confirmed',
  'rejected',
  'failed',
  'expired',
]

const actionRequestSchema = z.object({
  transactions: maybe(z.array(z.unknown())),
  payloads: maybe(z.array(z.unknown())),
  description: text,
  ...forecastFields,
})

export const commitViewSchema = z.object({
  commit_id: z.string().check(z.regex(/^[\w-]+$/)),
  version: z.int(),
  stage_id: text,
  chain_family: z.string(),
  chain_ref: idSchema,
  signer: z.string(),
  broadcaster: text,
  signing_mode: text,
  state: z.string(),
  supported_transports: maybe(z.array(z.string())),
  action: maybe(z.object({ kind: z.string(), payload: z.optional(z.unknown()) })),
  review: maybe(
    z.object({
      digest: z.string(),
      request: actionRequestSchema,
      legs: lenient(z.array(actionRequestSchema)),
    }),
  ),
  batch: maybe(
    z.object({
      batch_id: z.string(),
      index: z.int().check(z.gte(0)),
      ordered_commit_ids: z.array(z.string()),
      review_digest: text,
    }),
  ),
  wallet_attempt: maybe(z.object({ state: z.string(), transaction_id: text, failure_code: text })),
  transaction_id: text,
  failure_code: text,
  continuation: lenient(z.object({ revision: lenient(z.int()), state: z.string() })),
})
export type CommitView = z.infer<typeof commitViewSchema>

function ownLeg({ review, batch }: CommitView) {
  const legs = review?.legs ?? []
  return legs.length === batch?.ordered_commit_ids.length ? legs[batch.index] : undefined
}

/** A review may list the whole batch, or only this member with the others in `legs`. */
function reviewedTransaction(view: CommitView): unknown {
  const { review, batch } = view
  const listed = review?.request.transactions ?? []
  if (listed.length === batch?.ordered_commit_ids.length) return listed[batch.index]
  const leg = ownLeg(view)
  if (leg) return leg.transactions?.[0]
  return listed.length === 1 ? listed[0] : undefined
}

/** Unless the request covers the whole batch, a member's own leg speaks for it, and either can block. */
function readCommitForecast(view: CommitView): BackendForecast | undefined {
  if (!view.review) return undefined
  const { request } = view.review
  const size = view.batch?.ordered_commit_ids.length ?? 1
  if (request.transactions?.length === size) return readForecast(request, 'batch')
  const shared = readForecast(request, 'step')
  const own = readForecast(ownLeg(view) ?? {}, 'step')
  return own ? { ...own, blockedBy: own.blockedBy ?? shared?.blockedBy } : shared
}

function readCommitPayload(view: CommitView, reviewed: unknown): Payload | undefined {
  const signable = view.action?.payload
  const refuse = (reason: string) => unsupported(reason, reviewed ?? signable ?? view.review)
  if (view.chain_family !== 'evm') {
    return refuse('It is a Solana request, and the playground signs only on EVM chains.')
  }
  const aomiSigns = view.state === 'awaiting_approval' || view.signing_mode === 'auto'
  if (aomiSigns || (view.broadcaster ?? 'wallet') !== 'wallet') {
    return refuse("Aomi signs or sends this one itself. It can be approved only in Aomi's own app.")
  }
  if (!knownStates.includes(view.state)) {
    return refuse(`The backend holds it as "${view.state}", a state the playground does not know.`)
  }

  const [message] = view.review?.request.payloads ?? []
  let payload: Payload
  if (reviewed) payload = readTransaction(reviewed)
  else if (signable) payload = readSignable(signable)
  else if (message)
    payload = readSignPayload(message, { chainId: view.chain_ref, signer: view.signer })
  else return undefined
  if (payload.kind === 'unsupported') return payload
  const signer = addressSchema.safeParse(view.signer).data
  if (payload.from !== signer || String(payload.chainId) !== view.chain_ref) {
    return refuse('Its signer or chain differs from the one in its own review.')
  }
  const offersSend =
    view.action?.kind === 'start_wallet_send' || view.supported_transports?.includes('browser_send')
  if (payload.kind === 'call' && !offersSend) {
    return refuse('The backend wants it signed but not sent, which browser wallets do not offer.')
  }
  return payload
}

function readState({ state, action, wallet_attempt: attempt }: CommitView): RequestStep['state'] {
  if (attempt?.state === 'mismatched') return 'mismatched'
  switch (state) {
    case 'confirmed':
    case 'rejected':
    case 'failed':
    case 'expired':
    case 'submitted':
      return state
    default:
      if (attempt?.transaction_id) return 'submitted'
      if (attempt?.state === 'reported' || attempt?.state === 'observing') return 'submitted'
      // Signed bytes exist somewhere, so asking a wallet again could pay twice.
      if (state === 'awaiting_broadcast' || attempt?.state === 'awaiting_wallet') return 'attempted'
      return action ? 'open' : 'queued'
  }
}

function readFollowUp({ continuation }: CommitView): RequestStep['followUp'] {
  if (!continuation) return undefined
  const { state, revision = 0 } = continuation
  if (state === 'pending' || state === 'retrying') return { revision, state: 'due' }
  return { revision, state: state === 'completed' ? 'done' : 'lost' }
}

export function readCommit(view: CommitView): RequestStep {
  const reviewed = reviewedTransaction(view)
  // Without a review, a member shows its call only when its turn comes. It then gets a card and a
  // click of its own, because nothing is sent unseen.
  const batch = view.review ? view.batch : undefined
  const { label, kind } = fieldsOf(reviewed)
  return {
    id: view.commit_id,
    requestId: batch?.batch_id ?? view.commit_id,
    index: batch?.index ?? 0,
    count: batch?.ordered_commit_ids.length ?? 1,
    version: view.version,
    handle: view.review?.digest ?? view.batch?.review_digest ?? '',
    stageId: view.stage_id,
    mayBundle: (batch && view.supported_transports?.includes('send_calls')) || undefined,
    label: typeof label === 'string' ? label : view.review?.request.description,
    tag: typeof kind === 'string' ? kind : undefined,
    payload:
      readCommitPayload(view, reviewed) ??
      unsupported('The backend has not shown what this step does.', view.review),
    review: readCommitForecast(view),
    state: readState(view),
    hash: hashSchema.safeParse(view.transaction_id ?? view.wallet_attempt?.transaction_id).data,
    failure: view.failure_code ?? view.wallet_attempt?.failure_code,
    followUp: readFollowUp(view),
  }
}
