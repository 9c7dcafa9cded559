import { type Context, Hono } from 'hono'
import type { Hash } from 'viem'
import * as z from 'zod/mini'
import { blockingReason } from '../chain/review-calls.ts'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { attemptState, commitView, reviewDigest, signablePayload } from './commit-view.ts'
import { readBody, readThreadId } from './read-request.ts'

const attemptSchema = z.strictObject({
  version: z.int(),
  review_digest: z.string(),
  client_request_id: z.string().check(z.minLength(1)),
  transport: z.literal('browser_send'),
})

const rejectionSchema = z.strictObject({ kind: z.literal('rejected') })

const reportSchema = z.union([
  z.strictObject({
    kind: z.literal('transaction'),
    transaction_id: z.string().check(z.regex(/^0x[0-9a-f]{64}$/i)),
  }),
  rejectionSchema,
  z.extend(rejectionSchema, {
    phase: z.enum(['chain_switch', 'transaction_request']),
    provider_code: z.literal('4001'),
    reason_category: z.literal('user_rejected'),
  }),
])

const conflict = (code: string) => new ApiError(409, code, code)

export function commitRoutes({ engine, identities }: Backend) {
  const { settlement } = engine

  function ownCommit(c: Context) {
    const thread = engine.threadsOf(identities.userOf(c)).get(readThreadId(c))
    for (const batch of thread?.batches ?? []) {
      const step = batch.steps.find(({ id }) => id === c.req.param('commitId'))
      if (step) return { batch, step }
    }
    throw new ApiError(403, 'forbidden', 'That is not a Commit of this session.')
  }

  return new Hono()
    .get('/:commitId', async (c) => {
      const { batch, step } = ownCommit(c)
      await settlement.sync()
      return c.json(commitView(batch, step))
    })
    .post('/:commitId/wallet-attempts', async (c) => {
      const { batch, step } = ownCommit(c)
      const body = await readBody(c, attemptSchema)
      const granted = await settlement.sync(async () => {
        if (step.attempt?.requestId === body.client_request_id) return false
        if (step.outcome)
          throw conflict(`commit_${step.outcome === 'expired' ? 'expired' : 'ended'}`)
        if (step.attempt) throw conflict('commit_attempt_exists')
        if (body.version !== step.version) throw conflict('commit_version_conflict')
        if (body.review_digest !== reviewDigest(batch)) {
          throw conflict('commit_review_digest_mismatch')
        }
        if (blockingReason(batch.review)) throw conflict('commit_review_blocked')
        if (!step.terms) throw conflict('commit_predecessor_pending')
        await settlement.openAttempt(batch, step, body.client_request_id)
        return true
      })
      return c.json({
        attempt_id: step.attempt?.id,
        commit_id: step.id,
        transport: body.transport,
        state: attemptState(step),
        request: granted ? signablePayload(batch, step) : null,
        may_invoke_wallet: granted,
      })
    })
    .post('/:commitId/wallet-attempts/:attemptId/report', async (c) => {
      const { batch, step } = ownCommit(c)
      const report = await readBody(c, reportSchema)
      if (step.attempt?.id !== c.req.param('attemptId')) {
        throw new ApiError(404, 'commit_attempt_not_found', 'There is no such attempt.')
      }
      await settlement.sync(() =>
        report.kind === 'rejected'
          ? settlement.end(batch, step, 'rejected')
          : settlement.report(batch, step, report.transaction_id.toLowerCase() as Hash),
      )
      return c.json(commitView(batch, step))
    })
    .post('/:commitId/manual', async (c) => {
      const { batch, step } = ownCommit(c)
      await readBody(c, rejectionSchema)
      await settlement.sync(() => settlement.end(batch, step, 'rejected'))
      return c.json(commitView(batch, step))
    })
}
