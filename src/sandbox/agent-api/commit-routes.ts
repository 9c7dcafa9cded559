import { type Context, Hono } from 'hono'
import type { Hash, Hex } from 'viem'
import * as z from 'zod/mini'
import { blockingReason } from '../chain/dry-run-calls.ts'
import { type SignatureRequest, verifySignature } from '../engine/signature-request.ts'
import { json } from '../http/json.ts'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import {
  attemptState,
  bundlePayload,
  commitView,
  ownAttempt,
  reviewDigest,
  signablePayload,
  transportOf,
  transportsOf,
} from './commit-view.ts'
import { messageCommitView } from './message-commit-view.ts'
import { readBody, readThreadId } from './read-request.ts'

const attemptSchema = z.strictObject({
  version: z.int(),
  review_digest: z.string(),
  client_request_id: z.string().check(z.minLength(1)),
  transport: z.enum(['browser_send', 'send_calls']),
})

const rejectionSchema = z.strictObject({ kind: z.literal('rejected') })

const hashSchema = z.pipe(
  z.string().check(z.regex(/^0x[0-9a-f]{64}$/i)),
  z.transform((hash) => hash.toLowerCase() as Hash),
)

const reportSchema = z.union([
  z.strictObject({ kind: z.literal('transaction'), transaction_id: hashSchema }),
  z.strictObject({
    kind: z.literal('calls'),
    transaction_ids: z.array(hashSchema).check(z.minLength(1)),
  }),
  z.strictObject({
    kind: z.literal('calls_not_submitted'),
    calls_id: z.string().check(z.minLength(1)),
  }),
  rejectionSchema,
  z.extend(rejectionSchema, {
    phase: z.enum(['chain_switch', 'transaction_request']),
    provider_code: z.literal('4001'),
    reason_category: z.literal('user_rejected'),
  }),
])

const signedSchema = z.strictObject({
  kind: z.literal('signed'),
  payloads: z.tuple([z.string().check(z.regex(/^0x([0-9a-f]{2})+$/i))]),
  version: z.int(),
  review_digest: z.string(),
})

const conflict = (code: string) => new ApiError(409, code, code)
const ended = (state: string) => conflict(state === 'expired' ? 'commit_expired' : 'commit_ended')

export function commitRoutes({ engine, identities }: Backend) {
  const { signatures } = engine
  const threadOf = (c: Context) => engine.threadsOf(identities.userOf(c)).get(readThreadId(c))
  const ownMessage = (c: Context) =>
    threadOf(c)?.signatureRequests.find(({ id }) => id === c.req.param('commitId'))

  async function handIn(c: Context, request: SignatureRequest, body: z.infer<typeof signedSchema>) {
    const { chain } = engine.ledgerOf(readThreadId(c))
    const signature = body.payloads[0].toLowerCase() as Hex
    if (!request.outcome) {
      if (body.version !== request.version) throw conflict('commit_version_conflict')
      if (body.review_digest !== reviewDigest(request)) {
        throw conflict('commit_review_digest_mismatch')
      }
      if (await verifySignature(chain, request, signature)) {
        return signatures.accept(request, signature)
      }
      throw new ApiError(400, 'commit_signature_invalid', "That is not the signer's signature.")
    }
    const { outcome } = request
    const isRepeat = outcome.state === 'confirmed' && outcome.signature === signature
    if (!isRepeat) throw ended(outcome.state)
  }

  function ownCommit(c: Context) {
    if (ownMessage(c)) throw conflict('commit_transport_unsupported')
    for (const batch of threadOf(c)?.batches ?? []) {
      const step = batch.steps.find(({ id }) => id === c.req.param('commitId'))
      if (step) return { batch, step, settlement: engine.ledgerOf(batch.threadId).settlement }
    }
    throw new ApiError(403, 'forbidden', 'That is not a Commit of this session.')
  }

  return new Hono()
    .get('/:commitId', async (c) => {
      const request = ownMessage(c)
      if (request) return json(c, messageCommitView(request))
      const { batch, step, settlement } = ownCommit(c)
      await settlement.sync()
      return json(c, commitView(batch, step))
    })
    .post('/:commitId/wallet-attempts', async (c) => {
      const { batch, step, settlement } = ownCommit(c)
      const body = await readBody(c, attemptSchema)
      const isBundle = body.transport === 'send_calls'
      const granted = await settlement.sync(async () => {
        if (ownAttempt(batch, step)?.requestId === body.client_request_id) return false
        if (step.outcome) throw ended(step.outcome)
        if (!transportsOf(batch).includes(body.transport)) {
          throw conflict('commit_transport_unsupported')
        }
        if (step.attempt) throw conflict('commit_attempt_exists')
        if (body.version !== step.version) throw conflict('commit_version_conflict')
        if (body.review_digest !== reviewDigest(batch)) {
          throw conflict('commit_review_digest_mismatch')
        }
        if (blockingReason(batch.dryRun)) throw conflict('commit_review_blocked')
        if (!step.terms) throw conflict('commit_predecessor_pending')
        if (isBundle && step !== batch.steps[0]) throw conflict('commit_transport_unsupported')
        await settlement.openAttempt(batch, step, body.client_request_id, isBundle)
        return true
      })
      const request = isBundle ? bundlePayload(batch) : signablePayload(batch, step)
      return json(c, {
        attempt_id: step.attempt?.id,
        commit_id: step.id,
        transport: transportOf(step),
        state: attemptState(step),
        request: granted ? request : null,
        may_invoke_wallet: granted,
      })
    })
    .post('/:commitId/wallet-attempts/:attemptId/report', async (c) => {
      const { batch, step, settlement } = ownCommit(c)
      const report = await readBody(c, reportSchema)
      if (ownAttempt(batch, step)?.id !== c.req.param('attemptId')) {
        throw new ApiError(404, 'commit_attempt_not_found', 'There is no such attempt.')
      }
      const isForBundle = report.kind !== 'transaction'
      if (report.kind !== 'rejected' && isForBundle !== step.attempt?.isBundle) {
        throw conflict('commit_transport_unsupported')
      }
      await settlement.sync(() => {
        if (report.kind === 'calls') return settlement.report(batch, step, report.transaction_ids)
        if (report.kind === 'transaction') {
          return settlement.report(batch, step, [report.transaction_id])
        }
        // Of a bundle that fell back to single sends, the first steps may have landed.
        const open = batch.steps.find((each) => each.attempt === step.attempt && !each.outcome)
        if (open) settlement.end(batch, open, report.kind === 'rejected' ? 'rejected' : 'given-up')
      })
      return json(c, commitView(batch, step))
    })
    .post('/:commitId/manual', async (c) => {
      const request = ownMessage(c)
      if (request) {
        const body = await readBody(c, z.union([signedSchema, rejectionSchema]))
        if (body.kind === 'signed') await handIn(c, request, body)
        else signatures.reject(request)
        return json(c, messageCommitView(request))
      }
      const { batch, step, settlement } = ownCommit(c)
      await readBody(c, rejectionSchema)
      await settlement.sync(() => settlement.end(batch, step, 'rejected'))
      return json(c, commitView(batch, step))
    })
}
