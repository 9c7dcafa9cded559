import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isHash, isHex } from 'viem'
import * as z from 'zod/mini'
import { findCall, readMined } from '../chain/calls-made.ts'
import { dryRunCalls } from '../chain/dry-run-calls.ts'
import type { BatchRequest, Step } from '../engine/batch-request.ts'
import type { Engine } from '../engine/engine.ts'
import type { Host } from '../engine/host.ts'
import { verifySignature } from '../engine/signature-request.ts'
import { isRejection } from '../engine/wallet-words.ts'
import { parseJson } from './read-request.ts'
import type { Session } from './session.ts'

const verdict = { status: z.enum(['success', 'failed']), error: z.nullish(z.string()) }
const txSchema = z.object({
  ...verdict,
  txHash: z.nullish(z.string()),
  pending_tx_ids: z.array(z.int()),
})
const signatureSchema = z.object({
  ...verdict,
  signature: z.nullish(z.string()),
  pending_eip712_id: z.int(),
})
const callbackSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('wallet:tx_complete'), payload: txSchema }),
  z.object({ type: z.literal('wallet_eip712_response'), payload: signatureSchema }),
])

type TxReport = z.infer<typeof txSchema>
type Answer = (host: Host) => Promise<string>

/** Long enough for a client to see an idle session first, and to finish a run of callbacks. */
const wakeDelayMs = 400

/** Takes the wallet's reports. Nothing else tells these backends what became of a request. */
export function createCallbacks(engine: Engine) {
  const reports = new WeakMap<Step, TxReport>()
  /** The steps that an App will hear of when it wakes, by batch, or by session if none was asked. */
  const untold = new WeakMap<BatchRequest | Session, Step[]>()

  async function wake(session: Session, prepare: () => Answer) {
    const { rebuilds } = session
    await sleep(wakeDelayMs, undefined, { ref: false })
    const answer = prepare()
    if (session.rebuilds === rebuilds) await engine.wake(session.thread, session.speaker, answer)
  }

  async function tell(
    host: Host,
    session: Session,
    steps: Step[],
    requested: BatchRequest | undefined,
  ) {
    const [first] = steps
    const waiting = steps.filter(({ outcome }) => !outcome).length
    if (!first || waiting > 0) {
      return `The wallet has reported ${steps.length - waiting} of ${steps.length} steps. The rest are still with you.`
    }
    const confirmed = steps.filter(({ outcome }) => outcome === 'confirmed')
    const hashOf = (step: Step) => reports.get(step)?.txHash ?? ''
    for (const hash of new Set(confirmed.map(hashOf))) {
      const mined = isHash(hash) ? await readMined(host.chain, hash) : undefined
      // One hash stands for a run of steps. It holds all of them if they went as a bundle, else the last.
      const held = confirmed.flatMap((step) => {
        const verdict = mined && hashOf(step) === hash && findCall(mined, step.call)
        return verdict ? { step, verdict } : []
      })
      if (!mined || held.length === 0) {
        return '**The wallet reported a success**, but the chain has no successful transaction with that hash that makes the call.'
      }
      for (const { step, verdict } of held) {
        step.minedHash = mined.hash
        step.outcome = verdict.outcome
      }
    }
    const calls = steps.map(({ call }) => call)
    const batch: BatchRequest = requested ?? {
      id: first.id,
      callId: first.id,
      toolCall: { name: 'evm_commit_txs', label: 'Sent without being asked for', args: {} },
      threadId: session.thread.id,
      chainId: host.chain.id,
      dryRun: await dryRunCalls(host.chain, first.call.from, calls),
      steps,
      expiresAt: Date.now(),
      sabotage: undefined,
      followUp: 'running',
    }
    return session.app.followUp(host, batch)
  }

  function note(session: Session, step: Step, batch?: BatchRequest) {
    const key = batch ?? session
    const earlier = untold.get(key)
    if (earlier) return void earlier.push(step)
    const steps = [step]
    untold.set(key, steps)
    void wake(session, () => {
      untold.delete(key)
      return (host) => tell(host, session, batch?.steps ?? steps, batch)
    })
  }

  function takeTransactions(session: Session, report: TxReport) {
    const { thread } = session
    const ids = report.pending_tx_ids
    const requested = thread.batches.flatMap((batch) =>
      batch.steps.map((step) => ({ step, batch })),
    )
    const unasked = thread.staged.map((call) => {
      const step: Step = { id: randomUUID(), version: 1, call }
      return { step, batch: undefined }
    })
    thread.staged = thread.staged.filter(({ id }) => !ids.includes(id))
    const named = [...requested, ...unasked].filter(
      ({ step }) => !step.outcome && ids.includes(step.call.id),
    )
    for (const [index, { step, batch }] of named.entries()) {
      if (report.status === 'success') step.outcome = 'confirmed'
      else if (index === 0 && /revert/i.test(report.error ?? '') && report.txHash) {
        step.outcome = 'reverted'
      } else if (isRejection(report.error) && !report.txHash) step.outcome = 'rejected'
      else step.outcome = index === 0 ? 'given-up' : 'skipped'
      step.reason = report.error ?? undefined
      reports.set(step, report)
      note(session, step, batch)
    }
  }

  function takeSignature(session: Session, report: z.infer<typeof signatureSchema>) {
    const { status, signature, error, pending_eip712_id } = report
    const request = session.thread.signatureRequests.find(
      ({ stageNumber, outcome }) => stageNumber === pending_eip712_id && !outcome,
    )
    if (!request) return
    const signed = status === 'success' && isHex(signature) ? signature : undefined
    request.outcome = signed ? { state: 'confirmed', signature: signed } : { state: 'rejected' }
    void wake(session, () => async (host) => {
      if (status === 'failed' && !isRejection(error)) {
        return '**The wallet reported a failure**, and gave no signature.'
      }
      const proof = signed && (await verifySignature(host.chain, request, signed))
      if (status === 'success' && !proof) {
        return '**That signature is not from the account I asked**, so I did nothing with it.'
      }
      return session.app.afterSignature(host, request)
    })
  }

  /** Anything else, and a report on an id that is not pending, changes nothing. */
  return (session: Session, text: string) => {
    const callback = parseJson(text, callbackSchema)
    if (callback?.type === 'wallet:tx_complete') takeTransactions(session, callback.payload)
    if (callback?.type === 'wallet_eip712_response') takeSignature(session, callback.payload)
  }
}
