import type { WalletRequests } from '../backend/backend.ts'
import { hasCode, isTemporary, messageOf, PlaygroundError } from '../errors.ts'
import type { ChainReader, ChainTransaction } from './chain-reader.ts'
import {
  advance,
  type CommitRecord,
  hasLanded,
  mayHaveLanded,
  type Progress,
  type RecordStep,
  type RequestOrigin,
} from './commit-record.ts'
import type { Journal } from './journal.ts'
import {
  type CallPayload,
  type MessagePayload,
  payloadDifferences,
  type RequestStep,
} from './request.ts'
import type { Way } from './sending/way.ts'
import { adopt, belongsToTwin, traceStep } from './trace-step.ts'
import type { Wallet } from './wallet.ts'

const pollMs = 1000
/** A click authorises later steps for this long. After it, the rest needs another click. */
const receiptWaitMs = 10 * 60_000
/** How long the backend may take to notice that the previous step landed. */
const turnWaitMs = 2 * 60_000

interface Clock {
  now(): number
  sleep(ms: number): Promise<void>
}

export interface RunContext {
  journal: Journal
  session: WalletRequests
  chain(chainId: number, origin: RequestOrigin): Promise<ChainReader>
  clock: Clock
  /** Runs `work` under a lock that all tabs share. If it is held, it does nothing unless told to wait. */
  withLock(key: string, work: () => Promise<void>, options?: { wait: boolean }): Promise<void>
}

export interface Authorisation {
  wallet: Wallet
  /** Runs before each step, and throws if the steps from this index on no longer look as reviewed. */
  recheck(index: number, minBlock?: number): Promise<void>
  /** The way that the user was told of. Without it, the wallet is asked what it can do. */
  way?: Way | undefined
}

function changed(message: string, detail?: string): PlaygroundError {
  return new PlaygroundError('review-changed', message, {
    hint: 'The wallet was not opened for it. Review the card again.',
    detail,
  })
}

async function prompt(wallet: Wallet, payload: CallPayload | MessagePayload): Promise<Progress> {
  try {
    if (payload.kind === 'call') return { state: 'pending', hash: await wallet.send(payload) }
    return { state: 'signed', signature: await wallet.sign(payload) }
  } catch (error) {
    if (hasCode(error, 'wallet-declined')) return { state: 'rejected' }
    const mayHaveSent = payload.kind === 'call' && !hasCode(error, 'wallet-not-ready')
    return { state: mayHaveSent ? 'unknown' : 'failed', detail: messageOf(error) }
  }
}

/** Drives one record through the state machine. Its owner holds the record's lock throughout. */
export class CommitRun {
  record: CommitRecord
  #context: RunContext

  constructor(record: CommitRecord, context: RunContext) {
    this.record = record
    this.#context = context
  }

  /** Sends the steps one by one, and stops at the first that does not land. */
  async sendAll(authorisation: Authorisation): Promise<void> {
    const first = this.record.steps.findIndex((step) => !hasLanded(step))
    for (let index = first; index >= 0 && index < this.record.steps.length; index++) {
      await this.#send(index, index === first, authorisation)
      await this.notify()
      await this.#awaitReceipt(index)
      await this.notify()
      if (!hasLanded(this.#step(index))) return
    }
  }

  /** Picks up after a run that ended early: by checking and reporting, never by prompting. */
  async recover(): Promise<void> {
    if (this.record.running) await this.save({ ...this.record, running: false })
    try {
      for (const [index, { request, progress }] of this.record.steps.entries()) {
        if (progress.state === 'opening') await this.#abandonAttempt(index)
        if (progress.state === 'prompting') {
          await this.move(index, {
            // A signature that never reached the page cannot have gone anywhere.
            state: request.payload.kind === 'call' ? 'unknown' : 'failed',
            detail: 'The page closed while the wallet was open.',
          })
        }
        await this.#check(index)
      }
    } finally {
      await this.notify()
    }
  }

  /** A report that fails for now stays due, and is tried again by `recover`. */
  async notify(): Promise<void> {
    if (this.record.notice !== 'due') return
    // Rejects while the outcome is unsaved: it is saved before it is reported.
    this.record = (await this.#context.journal.get(this.record.key)) ?? this.record
    const notice = await this.#context.session.report(this.record).then(
      (answer) => (answer === 'later' ? undefined : ('sent' as const)),
      (error) => (isTemporary(error) ? undefined : ('impossible' as const)),
    )
    if (notice) await this.save({ ...this.record, notice })
  }

  async move(index: number, next: Progress): Promise<void> {
    const isNewState = next.state !== this.#step(index).progress.state
    const since = isNewState ? { since: this.#context.clock.now() } : {}
    const moved = advance(this.record, index, { ...next, ...since })
    if (next.state === 'opening' || next.state === 'prompting') {
      this.record = await this.#context.journal.saveIntent(moved)
    } else await this.save(moved)
  }

  async save(record: CommitRecord): Promise<void> {
    this.record = await this.#context.journal.saveFact(record)
  }

  /** Takes a transaction as an unknown step's own, unless it is another step's. */
  async claim(index: number, call: CallPayload, sent: ChainTransaction): Promise<void> {
    await this.#amongTwins(index, call, async (twins) => {
      if (!belongsToTwin(sent, await twins())) await this.move(index, adopt(sent))
    })
  }

  /** Steps with the same call take turns, so that two never claim one transaction. */
  #amongTwins(
    index: number,
    call: CallPayload,
    work: (twins: () => Promise<Progress[]>) => Promise<void>,
  ): Promise<void> {
    const { journal, withLock } = this.#context
    const twins = async () =>
      (await journal.all())
        .filter(({ origin }) => origin.fork === this.record.origin.fork)
        .flatMap(({ key, steps }) => (key === this.record.key ? steps.toSpliced(index, 1) : steps))
        .filter(({ request }) => payloadDifferences(call, request.payload).length === 0)
        .map(({ progress }) => progress)
    return withLock(`${call.from} ${call.to} ${call.value}`, () => work(twins), { wait: true })
  }

  #step(index: number): RecordStep {
    const step = this.record.steps[index]
    if (!step) throw new Error(`There is no step ${index}.`)
    return step
  }

  async #send(index: number, isFirst: boolean, { wallet, recheck }: Authorisation): Promise<void> {
    const { payload } = this.#step(index).request
    if (payload.kind === 'unsupported') throw changed(payload.reason)

    // All that can fail harmlessly comes first, because the backend grants an attempt only once.
    await wallet.prepare(payload)
    const current = await this.#awaitTurn(index, isFirst)
    await recheck(index)
    const chain =
      payload.kind === 'call'
        ? await this.#context.chain(payload.chainId, this.record.origin)
        : undefined
    const position = await chain?.position(payload.from)

    const attemptKey = crypto.randomUUID()
    await this.#unlessSentElsewhere(index, () =>
      this.move(index, { state: 'opening', attemptKey, ...position }),
    )
    const attempt = await this.#context.session.openAttempt(current, attemptKey)
    if (!attempt.payload) {
      await this.move(index, { state: 'untouched' })
      throw changed('The backend has already let a wallet be opened for this step.')
    }
    const differences = payloadDifferences(payload, attempt.payload)
    if (differences.length > 0) {
      return this.move(index, { state: 'mismatched', attemptId: attempt.id, differences })
    }

    await this.move(index, { state: 'prompting', attemptId: attempt.id })
    await this.move(index, await prompt(wallet, payload))
    // Seeing the transaction now gives its true nonce, by which a quick cancel is recognised.
    await this.#check(index).catch(() => undefined)
  }

  #unlessSentElsewhere(index: number, begin: () => Promise<void>): Promise<void> {
    const { sameAs } = this.#step(index).request
    if (!sameAs) return begin()
    const { journal, withLock } = this.#context
    const { sessionId } = this.record.origin
    const guarded = async () => {
      const isTaken = (await journal.all())
        .filter(({ key, origin }) => key !== this.record.key && origin.sessionId === sessionId)
        .flatMap(({ steps }) => steps)
        .some((step) => step.request.sameAs === sameAs && mayHaveLanded(step))
      if (isTaken)
        throw changed('This transaction has already gone to the wallet, from another card.')
      await begin()
    }
    return withLock(`${sessionId} ${sameAs}`, guarded, { wait: true })
  }

  /** Waits until the backend offers the step, and checks that it is still what was reviewed. */
  async #awaitTurn(index: number, isFirst: boolean): Promise<RequestStep> {
    const { session, clock } = this.#context
    const reviewed = this.#step(index).request
    const deadline = clock.now() + turnWaitMs
    for (; clock.now() < deadline; await clock.sleep(pollMs)) {
      await this.notify()
      const current = await session.readStep(reviewed).catch((error) => {
        if (isFirst || !isTemporary(error)) throw error
      })
      if (!current || current.state === 'queued') continue
      if (current.state !== 'open')
        throw changed(`The backend holds this step as ${current.state}.`)
      if (current.review?.blockedBy) throw changed(current.review.blockedBy)
      const differences = payloadDifferences(reviewed.payload, current.payload)
      if (differences.length > 0) {
        const lines = differences.map((d) => `${d.field}: ${d.reviewed} became ${d.actual}`)
        throw changed('The backend changed this step after you reviewed it.', lines.join('\n'))
      }
      // A member's version and digest move on when its turn comes. Its call may not.
      const isRevised = current.version !== reviewed.version || current.handle !== reviewed.handle
      if (isFirst && reviewed.state === 'open' && isRevised) {
        throw changed('The backend revised its review after you read it.')
      }
      return current
    }
    throw changed('The backend has not offered the next step.')
  }

  async #awaitReceipt(index: number): Promise<void> {
    const { clock } = this.#context
    const deadline = clock.now() + receiptWaitMs
    const isWaiting = ({ progress } = this.#step(index)) =>
      progress.state === 'pending' && !progress.unseen
    while (isWaiting() && clock.now() < deadline) {
      await clock.sleep(pollMs)
      // An RPC that fails once says nothing about the transaction.
      await this.#check(index).catch((error) => {
        if (hasCode(error, 'storage')) throw error
      })
      await this.notify()
    }
  }

  async #check(index: number): Promise<void> {
    const { request, progress } = this.#step(index)
    const call = request.payload
    if (call.kind !== 'call' || (progress.state !== 'pending' && progress.state !== 'unknown'))
      return
    const chain = await this.#context.chain(call.chainId, this.record.origin)
    let next: Progress | undefined
    await this.#amongTwins(index, call, async (twins) => {
      next = await traceStep({ chain, call, progress, twins, now: this.#context.clock.now() })
      if (next) await this.move(index, next)
    })
    if (next?.hash && next.state === 'pending') await this.#check(index)
  }

  /** The wallet never opened, but the backend may have granted an attempt that we never heard of. */
  async #abandonAttempt(index: number): Promise<void> {
    const { session } = this.#context
    const { request, progress } = this.#step(index)
    try {
      const current = await session.readStep(request)
      if (current.state === 'attempted') {
        const { id } = await session.openAttempt(current, progress.attemptKey ?? '')
        const detail =
          'It was interrupted just before the wallet opened, so nothing was sent. The backend allows one try, so ask the App again.'
        return await this.move(index, { state: 'failed', attemptId: id, detail })
      }
    } catch (error) {
      if (isTemporary(error) || hasCode(error, 'storage')) throw error
    }
    await this.move(index, { state: 'untouched' })
  }
}
