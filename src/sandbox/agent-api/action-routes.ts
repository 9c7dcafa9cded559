import { Hono } from 'hono'
import { type Hash, type Hex, isHash, isHex } from 'viem'
import * as z from 'zod/mini'
import type { BatchRequest } from '../engine/batch-request.ts'
import { verifySignature } from '../engine/signature-request.ts'
import { isRejection } from '../engine/wallet-words.ts'
import type { Action } from './action.ts'
import { ApiError } from './api-error.ts'
import { type Backend, ownThread } from './backend.ts'
import { Feed } from './feed.ts'
import { readBody } from './read-request.ts'
import { wireEvent } from './wire-event.ts'

const text = z.optional(z.string())

const legSchema = z.strictObject({
  id: z.string(),
  status: z.enum(['submitted', 'rejected', 'failed', 'skipped']),
  transactionId: text,
  signedTransactionBase64: text,
  reason: text,
})

const resultSchema = z.discriminatedUnion('status', [
  z.strictObject({ status: z.literal('submitted'), legs: z.array(legSchema) }),
  z.strictObject({
    status: z.literal('signed'),
    outputs: z.tuple([
      z.strictObject({ id: z.literal('payload_1'), signature: z.custom<Hex>((v) => isHex(v)) }),
    ]),
  }),
  z.strictObject({ status: z.literal('rejected'), reason: z.string().check(z.minLength(1)) }),
])

const bodySchema = z.strictObject({ revision: z.int(), result: resultSchema })

const invalid = (message: string) => new ApiError(400, 'invalid_request', message)
const conflict = (message: string) => new ApiError(409, 'action_conflict', message)

const refusalOf = (reason?: string) => (isRejection(reason) ? 'rejected' : 'given-up')

export function actionRoutes(backend: Backend) {
  const { engine, generation, identities, idempotent } = backend
  const { signatures } = engine
  const settlementOf = ({ threadId }: BatchRequest) => engine.ledgerOf(threadId).settlement

  function submit(batch: BatchRequest, legs: z.infer<typeof legSchema>[]) {
    if (`${legs.map(({ id }) => id)}` !== `${batch.steps.map((_, index) => `leg_${index + 1}`)}`) {
      throw invalid('Send one leg for each transaction, in order, from leg_1.')
    }
    const sent = legs.filter(({ status }) => status === 'submitted')
    if (sent.some((leg, index) => leg !== legs[index] || !isHash(leg.transactionId ?? ''))) {
      throw invalid('Submitted legs come first, and each needs its transactionId.')
    }
    const afterBlock = batch.dryRun.simulation.block.number
    for (const [index, step] of batch.steps.entries()) {
      const hash = sent[index]?.transactionId?.toLowerCase() as Hash | undefined
      if (hash) step.attempt = { id: step.id, requestId: step.id, afterBlock, hashes: [hash] }
      else {
        const { status, reason } = legs[index] ?? {}
        const unsent = status === 'skipped' ? status : 'given-up'
        settlementOf(batch).end(
          batch,
          step,
          status === 'rejected' ? refusalOf(reason) : unsent,
          reason,
        )
      }
    }
  }

  /** Hands a result to the engine, and returns the Action's next state. */
  function apply({ subject }: Action, result: z.infer<typeof resultSchema>, isSigned: boolean) {
    if (result.status === 'rejected') {
      if (!('steps' in subject)) signatures.reject(subject, result.reason)
      else {
        const { reason } = result
        for (const step of subject.steps)
          settlementOf(subject).end(subject, step, refusalOf(reason), reason)
      }
      return 'rejected'
    }
    if (result.status === 'submitted') {
      if (!('steps' in subject)) throw invalid('This Action asks for a signature.')
      submit(subject, result.legs)
      return 'submitted'
    }
    if ('steps' in subject) throw invalid('This Action asks for transactions.')
    if (!isSigned) throw invalid("That is not the signer's signature.")
    signatures.accept(subject, result.outputs[0].signature)
    return 'completed'
  }

  return new Hono().post('/:sessionId/actions/:actionId/result', async (c) => {
    const thread = ownThread(backend, c)
    const { chain } = engine.ledgerOf(thread.id)
    const { actions } = Feed.of(thread, generation)
    const body = await readBody(c, bodySchema)
    const { revision, result } = body
    const id = c.req.param('actionId')
    const subject = actions?.find(id)?.subject
    const proof =
      subject && 'message' in subject && result.status === 'signed'
        ? await verifySignature(chain, subject, result.outputs[0].signature)
        : undefined

    return idempotent(c, identities.userOf(c), body, () => {
      const action = actions?.find(id)
      if (!actions || !action) throw new ApiError(404, 'action_not_found', 'No such Action.')
      if (action.pointsToCommits) throw conflict('This Action is settled through its Commits.')
      if (action.state !== 'pending' || action.revision !== revision) {
        throw conflict(`The Action is ${action.state}, at revision ${action.revision}.`)
      }
      const { entry, sequence } = actions.resolve(action, apply(action, result, !!proof), result)
      return { action: wireEvent(entry, sequence, generation) }
    })
  })
}
