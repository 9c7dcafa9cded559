import * as z from 'zod/mini'
import { hasCode, PlaygroundError } from '../../errors.ts'
import { fellShort, type Outcome, type RecordStep } from '../../transactions/commit-record.ts'
import { isSettled, type RequestStep } from '../../transactions/request.ts'
import type { WalletRequests } from '../backend.ts'
import type { Http } from '../http.ts'
import { readSignable } from '../read-payload.ts'
import { commitViewSchema, readCommit } from './read-commit.ts'

const attemptSchema = z.object({
  attempt_id: z.string(),
  request: z.optional(z.unknown()),
  may_invoke_wallet: z.boolean(),
})

/** The thread-scoped Commit routes. */
export function createCommits(http: Http): WalletRequests {
  const pathOf = (step: RequestStep) => `/api/commits/${encodeURIComponent(step.id)}`
  const post = (path: string, body: unknown) => http.text({ method: 'POST', path, body })

  async function readStep(step: RequestStep) {
    return readCommit(await http.json({ path: pathOf(step) }, commitViewSchema))
  }

  /** Reads before it writes, so a report whose answer was lost is not made a second time. */
  async function reportStep({ request, progress }: RecordStep) {
    const current = await readStep(request)
    const attempt = `${pathOf(request)}/wallet-attempts/${encodeURIComponent(progress.attemptId ?? '')}`
    // A cancel or another call took the nonce. Its receipt says success, so its hash is no proof.
    const wasSent = progress.hash && progress.state !== 'cancelled' && progress.state !== 'replaced'
    if (progress.signature) {
      if (current.state === 'confirmed') return
      const signed = {
        payloads: [progress.signature],
        version: current.version,
        review_digest: current.handle,
      }
      await post(`${pathOf(request)}/manual`, { kind: 'signed', ...signed })
    } else if (wasSent) {
      if (current.hash === progress.hash) return
      await post(`${attempt}/report`, { kind: 'transaction', transaction_id: progress.hash })
    } else if (current.state === 'confirmed') {
      throw new PlaygroundError('conflict', 'The backend holds this step as confirmed.', {
        hint: 'Tell the App in the chat that it was not carried out.',
      })
    } else if (!isSettled(current)) {
      await post(progress.attemptId ? `${attempt}/report` : `${pathOf(request)}/manual`, {
        kind: 'rejected',
      })
    }
  }

  return {
    readStep,

    async openAttempt(step, attemptKey) {
      // A message needs no attempt, since signing it twice does no harm.
      if (step.payload.kind !== 'call') return { id: undefined, payload: step.payload }
      const body = {
        version: step.version,
        review_digest: step.handle,
        client_request_id: attemptKey,
        transport: 'browser_send',
      }
      const path = `${pathOf(step)}/wallet-attempts`
      const attempt = await http.json({ method: 'POST', path, body }, attemptSchema)
      const isGranted = attempt.may_invoke_wallet && attempt.request
      return {
        id: attempt.attempt_id,
        payload: isGranted ? readSignable(attempt.request) : undefined,
      }
    },

    async report(outcome: Outcome) {
      for (const step of outcome.steps) {
        if (step.progress.hash || step.progress.signature || fellShort(step)) await reportStep(step)
      }
      if (!outcome.declined && !outcome.steps.some(fellShort)) return 'told'

      // A backend may or may not end the rest of a stopped batch itself.
      const unsent = outcome.steps.filter(({ progress }) => progress.state === 'untouched')
      for (const [position, { request }] of unsent.entries()) {
        if (isSettled(await readStep(request))) continue
        await post(`${pathOf(request)}/manual`, { kind: 'rejected' }).catch((error) => {
          // It may also refuse to hear about a member whose turn has not come.
          const isTheRejection = outcome.declined && position === 0
          if (isTheRejection || !hasCode(error, 'conflict')) throw error
        })
      }
      return 'told'
    },
  }
}
