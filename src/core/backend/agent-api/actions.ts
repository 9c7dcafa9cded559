import * as z from 'zod/mini'
import { digest } from '../../base/digest.ts'
import { hasCode, PlaygroundError } from '../../base/errors.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { maybe } from '../../base/schemas.ts'
import { hasEnded, hasLanded, sentHashOf, shortfallOf } from '../../commit/commit-record.ts'
import type { Outcome, Told } from '../../thread/outcome.ts'
import type { WalletRequests } from '../../thread/session.ts'
import { grantFreely } from '../grant-freely.ts'
import type { Http } from '../http.ts'
import { type Action, actionSchema, chainOf, readAction } from './read-action.ts'
import { withChain } from './with-chain.ts'

const pageSchema = z.object({
  cursor: z.string(),
  events: z.array(z.unknown()),
  has_more: maybe(z.boolean()),
})

/** Whatever was mined goes in with its hash, for the backend to judge. It is never a rejection. */
export function toldOf({ steps, declined }: Outcome): Told[] {
  if (steps.every(({ progress }) => progress.signature)) return steps.map(() => 'signed')
  // Signatures go in all together or not at all.
  if (!steps.some(sentHashOf)) return steps.map(() => 'rejected')
  const stoppedAt = steps.findIndex((step) => !hasLanded(step))
  return steps.map((step, index) => {
    if (sentHashOf(step) || hasLanded(step)) return 'sent'
    if (index > stoppedAt) return 'skipped'
    if (step.progress.state === 'dismissed') return 'doubt'
    return declined || ['rejected', 'disowned'].includes(step.progress.state)
      ? 'rejected'
      : 'failed'
  })
}

function resultOf(outcome: Outcome, told: Told[]) {
  const { steps } = outcome
  const reason = shortfallOf(outcome)
  if (told[0] === 'rejected') return { status: 'rejected', reason }
  if (told[0] === 'signed') {
    const outputs = steps.map(({ progress: { signature } }, index) => ({
      id: `payload_${index + 1}`,
      signature,
    }))
    return { status: 'signed', outputs }
  }
  const legs = steps.map((step, index) => {
    const id = `leg_${index + 1}`
    const status = told[index]
    if (status === 'sent') return { id, status: 'submitted', transactionId: step.progress.hash }
    if (status === 'skipped') return { id, status }
    return { id, status: status === 'rejected' ? status : 'failed', reason }
  })
  return { status: 'submitted', legs }
}

/** Actions: one request for a whole batch, answered once. */
export function createActions(http: Http, sessionId: string): WalletRequests {
  const path = `/v1/agent/chat/${encodeURIComponent(sessionId)}`
  const known = new Map<string, Action>()
  let cursor: string | undefined

  /** An Action has no route of its own, so the events are read on from where we last looked. */
  async function read(id: string): Promise<Action> {
    for (let hasMore = true; hasMore; ) {
      const from = cursor
      const page = await http
        .json({ path, query: { cursor: from, wait: '0' } }, pageSchema)
        .catch((error) => {
          if (!hasCode(error, 'bad-cursor')) throw error
          return http.json({ path, query: { wait: '0' } }, pageSchema)
        })
      for (const event of page.events) {
        const action =
          fieldsOf(event).type === 'action' ? actionSchema.safeParse(event).data : undefined
        if (action && action.revision >= (known.get(action.id)?.revision ?? 0))
          known.set(action.id, action)
      }
      cursor = page.cursor
      hasMore = page.has_more === true && cursor !== from
    }
    const action = known.get(id)
    if (action) return action
    throw new PlaygroundError('conflict', 'The backend no longer has this request.', {
      hint: 'Ask the App again.',
    })
  }

  return {
    async readStep(step) {
      const action = withChain(await read(step.requestId), chainOf(step))
      return readAction(action)[step.index] ?? { ...step, state: 'failed' }
    },

    openAttempt: grantFreely,

    async report(outcome) {
      if (!hasEnded(outcome)) return 'later'
      const { id, revision, state, result: answered } = await read(outcome.requestId)
      const told = toldOf(outcome)
      const result = resultOf(outcome, told)
      const isUnheard = (status: Told, index: number) =>
        status === 'sent' && answered?.legs?.[index]?.status === 'rejected'
      if (
        (answered?.status === 'rejected' && result.status !== 'rejected') ||
        told.some(isUnheard)
      ) {
        throw new PlaygroundError('conflict', 'The backend holds this request as rejected.', {
          hint: 'Tell the App in the chat that it was carried out.',
        })
      }
      // What was sent is reported even for an Action that has expired meanwhile.
      if (answered) return answered.status === result.status ? told : []
      if (state !== 'pending' && result.status !== 'submitted') return []
      const body = { revision, result }
      await http.text({
        method: 'POST',
        path: `${path}/actions/${encodeURIComponent(id)}/result`,
        headers: { 'Idempotency-Key': digest([sessionId, id, body]) },
        body,
      })
      return told
    },
  }
}
