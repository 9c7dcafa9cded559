import * as z from 'zod/mini'
import { hasCode, PlaygroundError } from '../../base/errors.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { fellShort, hasEnded, sentHashOf } from '../../commit/commit-record.ts'
import type { Outcome, RecordStep, Told } from '../../thread/outcome.ts'
import { isSettled, type Payload, type RequestStep } from '../../thread/request.ts'
import type { WalletRequests } from '../../thread/session.ts'
import type { Http } from '../http.ts'
import { readSignable, readTransaction } from '../read-payload.ts'
import { commitViewSchema, readCommit } from './read-commit.ts'

const attemptSchema = z.object({
  attempt_id: z.string(),
  request: z.optional(z.unknown()),
  may_invoke_wallet: z.boolean(),
})

function readCalls(wire: unknown): Payload[] {
  const { kind, chain_id, signer, calls } = fieldsOf(wire)
  if (kind !== 'wallet_calls' || !Array.isArray(calls)) return [readSignable(wire)]
  return calls.map((call) => readTransaction({ ...fieldsOf(call), chain_id, from: signer }))
}

/** The thread-scoped Commit routes. */
export function createCommits(http: Http): WalletRequests {
  const pathOf = (step: RequestStep) => `/api/commits/${encodeURIComponent(step.id)}`
  const post = (path: string, body: unknown) => http.text({ method: 'POST', path, body })

  async function readStep(step: RequestStep) {
    return readCommit(await http.json({ path: pathOf(step) }, commitViewSchema))
  }

  const reportPathOf = ({ request, progress }: RecordStep) =>
    progress.attemptId
      ? `${pathOf(request)}/wallet-attempts/${encodeURIComponent(progress.attemptId)}/report`
      : `${pathOf(request)}/manual`

  /** The protocol has one word for all that was not sent, whoever or whatever stopped it. */
  async function reportUnsent(step: RecordStep): Promise<Told | undefined> {
    const current = await readStep(step.request)
    if (current.state === 'confirmed') {
      throw new PlaygroundError('conflict', 'The backend holds this step as confirmed.', {
        hint: 'Tell the App in the chat that it was not carried out.',
      })
    }
    const { bundleId } = step.progress
    const isDropped = bundleId && step.progress.state === 'failed'
    const told = isDropped ? 'failed' : 'rejected'
    if (isSettled(current)) return current.state === told ? told : undefined
    await post(
      reportPathOf(step),
      isDropped ? { kind: 'calls_not_submitted', calls_id: bundleId } : { kind: 'rejected' },
    )
    return told
  }

  /** Reads before it writes, so a report whose answer was lost is not made a second time. */
  async function reportStep(step: RecordStep): Promise<Told | undefined> {
    const { request, progress } = step
    const hash = sentHashOf(step)
    if (progress.told === 'signed' || progress.told === (hash ? 'sent' : 'rejected'))
      return progress.told
    if (!hash && !progress.signature) return fellShort(step) ? reportUnsent(step) : undefined

    const current = await readStep(request)
    if (hash) {
      if (current.hash !== hash)
        await post(reportPathOf(step), { kind: 'transaction', transaction_id: hash })
      return 'sent'
    }
    if (current.state !== 'confirmed') {
      // A signature works for whoever holds it, so it is kept back once its request has ended.
      if (isSettled(current)) return undefined
      await post(`${pathOf(request)}/manual`, {
        kind: 'signed',
        payloads: [progress.signature],
        version: current.version,
        review_digest: current.handle,
      })
    }
    return 'signed'
  }

  /** One report on the first member speaks for the whole batch. */
  async function reportBundle(lead: RecordStep, { steps }: Outcome) {
    const hashes = [...new Set(steps.flatMap((step) => sentHashOf(step) ?? []))]
    if (hashes.length === 0) {
      const told = fellShort(lead) ? await reportUnsent(lead) : undefined
      return steps.map(() => told)
    }
    // The backend may have found the first members by itself, and still be waiting for the last.
    const last = steps.at(-1) ?? lead
    const current = await readStep(last.request)
    if (!isSettled(current) || current.hash !== sentHashOf(last))
      await post(reportPathOf(lead), { kind: 'calls', transaction_ids: hashes })
    return steps.map((step) => (sentHashOf(step) ? 'sent' : 'skipped'))
  }

  return {
    readStep,

    async openAttempt(step, attemptKey, rest) {
      // A message needs no attempt, since signing it twice does no harm.
      if (step.payload.kind !== 'call') return { id: undefined, payload: step.payload }
      const body = {
        version: step.version,
        review_digest: step.handle,
        client_request_id: attemptKey,
        transport: rest ? 'send_calls' : 'browser_send',
      }
      const path = `${pathOf(step)}/wallet-attempts`
      const attempt = await http.json({ method: 'POST', path, body }, attemptSchema)
      const isGranted = attempt.may_invoke_wallet && attempt.request
      const [payload, ...others] = isGranted ? readCalls(attempt.request) : []
      return { id: attempt.attempt_id, payload, rest: others.length > 0 ? others : undefined }
    },

    async report(outcome: Outcome) {
      const [lead] = outcome.steps
      if (lead?.progress.sharesAttempt)
        return hasEnded(outcome) ? reportBundle(lead, outcome) : 'later'

      const told: (Told | undefined)[] = []
      for (const step of outcome.steps) told.push(await reportStep(step))
      if (!outcome.declined && !outcome.steps.some(fellShort)) return told

      // A backend may or may not end the rest of a stopped batch itself.
      const firstUnsent = outcome.steps.findIndex(({ progress }) => progress.state === 'untouched')
      for (const [index, { request, progress }] of outcome.steps.entries()) {
        if (progress.state !== 'untouched' || progress.told) continue
        const isTheRejection = outcome.declined && index === firstUnsent
        const current = await readStep(request)
        try {
          if (!isSettled(current)) await post(`${pathOf(request)}/manual`, { kind: 'rejected' })
          if (!isSettled(current) || current.state === 'rejected')
            told[index] = isTheRejection ? 'rejected' : 'skipped'
        } catch (error) {
          // It may also refuse to hear about a member whose turn has not come.
          if (isTheRejection || !hasCode(error, 'conflict')) throw error
        }
      }
      return told
    },
  }
}
