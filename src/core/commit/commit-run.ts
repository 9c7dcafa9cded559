import type { Hash } from 'viem'
import {
  hasCode,
  isTemporary,
  PlaygroundError,
  toPlaygroundError,
  wantsKey,
} from '../base/errors.ts'
import type { ChainReader } from '../evm/chain-reader.ts'
import type { Progress, RecordStep } from '../thread/outcome.ts'
import { payloadDifferences, type RequestStep } from '../thread/request.ts'
import type { WalletRequests } from '../thread/session.ts'
import {
  advance,
  areOtherChains,
  type CommitRecord,
  fellShort,
  hasLanded,
  isInDoubt,
  isRefused,
  isUnchecked,
  mayHaveLanded,
  type RequestOrigin,
  withTold,
} from './commit-record.ts'
import { explainRevert } from './explain-revert.ts'
import type { Journal } from './journal.ts'
import { type Move, type Submission, submissionOf } from './submission.ts'
import type { BundleStatus, Wallet } from './wallet.ts'
import { type Way, wayOf } from './way.ts'

const pollMs = 1000
/** A click authorises later steps for this long. After it, the rest needs another click. */
const receiptWaitMs = 10 * 60_000
/** How long the backend may take to notice that the previous step landed. */
const turnWaitMs = 2 * 60_000

interface Clock {
  now(): number
  sleep(ms: number): Promise<void>
}

export interface CommitContext {
  journal: Journal
  session: WalletRequests
  chain(chainId: number, origin: RequestOrigin): Promise<ChainReader>
  /** Asks the connected wallet, with no prompt. */
  bundleStatus?(id: string, origin: RequestOrigin): Promise<BundleStatus | undefined>
  clock: Clock
  /** Runs `work` under a lock that all tabs share. If it is held, it does nothing unless told to wait. */
  withLock(key: string, work: () => Promise<void>, options?: { wait: boolean }): Promise<void>
}

export interface Authorisation {
  wallet: Wallet
  /**
   * Runs before each prompt, and throws if the steps from this index on no longer look as reviewed.
   * `notBefore` is the block of the last receipt, which the RPC may not have reached yet.
   */
  recheck(index: number, notBefore?: number): Promise<void>
  /** The way that the user was told of. Without it, the wallet is asked what it can do. */
  way?: Way | undefined
}

function changed(message: string, detail?: string): PlaygroundError {
  return new PlaygroundError('review-changed', message, {
    hint: 'The wallet was not opened for it. Review the card again.',
    detail,
  })
}

function accountOf({ request: { payload } }: RecordStep): string {
  return payload.kind === 'unsupported' ? '' : `${payload.chainId} ${payload.from}`
}

function assertAsReviewed(reviewed: RequestStep, current: RequestStep): void {
  if (current.state !== 'open' && current.state !== 'queued')
    throw changed(`The backend holds this step as ${current.state}.`)
  if (current.review?.blockedBy) throw changed(current.review.blockedBy)
  const differences = payloadDifferences(reviewed.payload, current.payload)
  if (differences.length > 0) {
    const lines = differences.map((d) => `${d.field}: ${d.reviewed} became ${d.actual}`)
    throw changed('The backend changed this step after you reviewed it.', lines.join('\n'))
  }
}

/** Drives one record through the state machine. Its owner holds the record's lock throughout. */
export class CommitRun {
  record: CommitRecord
  #context: CommitContext

  constructor(record: CommitRecord, context: CommitContext) {
    this.record = record
    this.#context = context
  }

  /** Sends the steps in order, and stops at the first that does not land. */
  async sendAll(authorisation: Authorisation): Promise<void> {
    const first = this.record.steps.findIndex((step) => !hasLanded(step))
    for (let index = first; index >= 0 && index < this.record.steps.length; index++) {
      // A step that went in a bundle is already under way.
      if (['untouched', 'opening'].includes(this.#step(index).progress.state))
        await this.#send(index, index === first, authorisation)
      await this.notify()
      await this.#awaitReceipt(index)
      await this.notify()
      // After a refusal the next prompt needs a new click, even if the step went out all the same.
      if (!hasLanded(this.#step(index)) || this.#step(index).progress.refused) return
    }
  }

  /** Picks up after a run that ended early: by checking and reporting, never by prompting. */
  async recover(): Promise<void> {
    if (this.record.running) await this.save({ ...this.record, running: false })
    const leads = () => [...this.record.steps.keys()].filter((at) => this.#span(at)[0] === at)
    try {
      for (const index of leads()) {
        const { state } = this.#step(index).progress
        if (state === 'opening') await this.#abandonAttempt(index)
        if (state === 'prompting') await this.move(index, this.#submission(index).interrupted)
      }
      for (const index of leads()) {
        await this.#check(index)
        await this.#askBackend(index)
      }
    } finally {
      await this.notify()
    }
    // Last, so that neither the verdict nor the report waits for it.
    const chain = (chainId: number) => this.#context.chain(chainId, this.record.origin)
    const explained = await explainRevert(this.record, chain).catch(() => undefined)
    if (explained) await this.save(explained)
  }

  /** A report that fails for now stays due, and is tried again by `recover`. */
  async notify(): Promise<void> {
    if (this.record.notice !== 'due') return
    // Rejects while the outcome is unsaved: it is saved before it is reported.
    this.record = (await this.#context.journal.get(this.record.key)) ?? this.record
    const told = await this.#context.session
      .report(this.record)
      .catch((error) => (isTemporary(error) ? ('later' as const) : toPlaygroundError(error)))
    if (told instanceof PlaygroundError) {
      const lockedOut = wantsKey(told) || hasCode(told, 'signed-out', 'unauthorized', 'thread-gone')
      const refusal = {
        message: told.message,
        detail: told.detail,
        ...(lockedOut && { lockedOut }),
      }
      await this.save({ ...this.record, notice: 'impossible', refusal })
    } else if (told !== 'later') await this.save(withTold(this.record, told))
  }

  /** Moves a step, and those that went to the wallet with it, in one write. */
  async move(index: number, move: Move, span = this.#span(index)): Promise<void> {
    const since = this.#context.clock.now()
    let moved = this.record
    for (const [position, at] of span.entries()) {
      const next = Array.isArray(move) ? move[position] : move
      if (!next) continue
      const isNewState = next.state !== this.#step(at).progress.state
      const effects = position > 0 && next.mined && { mined: undefined }
      moved = advance(moved, at, { ...next, ...effects, ...(isNewState && { since }) })
    }
    const state = moved.steps[index]?.progress.state
    if (state === 'opening' || state === 'prompting') {
      this.record = await this.#context.journal.saveIntent(moved)
    } else await this.save(moved)
  }

  async save(record: CommitRecord): Promise<void> {
    this.record = await this.#context.journal.saveFact(record)
  }

  /** Takes a transaction as that of a step in doubt, once the chain agrees. */
  async claim(index: number, hash: Hash): Promise<void> {
    await this.#follow(index, (submission, progress) => submission.claim(progress, hash))
    await this.#check(index)
  }

  /** Takes the user's word that they rejected a step, unless the chain says otherwise. */
  async disown(index: number): Promise<void> {
    await this.#submission(index).assertUnsent()
    await this.#check(index)
    if (['unknown', 'dismissed'].includes(this.#step(index).progress.state))
      await this.move(index, { state: 'disowned', detail: undefined, awaitsOwners: false })
    await this.notify()
  }

  #step(index: number): RecordStep {
    const step = this.record.steps[index]
    if (!step) throw new Error(`There is no step ${index}.`)
    return step
  }

  /** The steps that share one prompt with this one. */
  #span(index: number): number[] {
    return this.#step(index).progress.atomic ? [...this.record.steps.keys()] : [index]
  }

  #submission(index: number, span = this.#span(index)): Submission {
    const { journal, chain, bundleStatus, clock } = this.#context
    const { key, origin } = this.record
    const payloads = span.map((at) => this.#step(at).request.payload)
    const account = accountOf(this.#step(index))
    return submissionOf(payloads, {
      chain: (chainId) => chain(chainId, origin),
      bundleStatus: async (id) => bundleStatus?.(id, origin),
      now: clock.now,
      others: async () =>
        (await journal.all())
          .filter((record) => record.origin.fork === origin.fork)
          .filter((record) => !areOtherChains(record.origin.chainInstance, origin.chainInstance))
          .flatMap((record) =>
            record.steps.filter((_, at) => record.key !== key || !span.includes(at)),
          )
          .filter((step) => accountOf(step) === account),
    })
  }

  /** An account's steps take turns, so that two never claim one transaction. */
  async #follow(
    index: number,
    ask: (submission: Submission, progress: Progress) => Promise<Move | undefined>,
  ): Promise<void> {
    const step = this.#step(index)
    const work = async () => {
      const move = await ask(this.#submission(index), step.progress)
      if (move) await this.move(index, move)
    }
    await this.#context.withLock(accountOf(step), work, { wait: true })
  }

  async #check(index: number): Promise<void> {
    const step = this.#step(index)
    if (step.progress.state !== 'pending' && !isInDoubt(step) && !isRefused(step.progress)) return
    await this.#follow(index, (submission, progress) => submission.track(progress))
    const { progress } = this.#step(index)
    const hasNewHash = progress.state === 'pending' && progress.hash !== step.progress.hash
    if (hasNewHash || isUnchecked(progress)) await this.#check(index)
  }

  /** A backend that grants attempts watches the chain itself, and may have found what we cannot. */
  async #askBackend(index: number): Promise<void> {
    const step = this.#step(index)
    // Once it has taken a refusal, it looks no further.
    const isOpen = isInDoubt(step) || (isRefused(step.progress) && !step.progress.told)
    if (!isOpen || !step.progress.attemptId) return
    const current = await this.#context.session.readStep(step.request).catch(() => undefined)
    if (!current?.hash || current.hash === step.progress.hash) return
    await this.claim(index, current.hash).catch((error) => {
      if (!hasCode(error, 'bad-input')) throw error
    })
  }

  async #send(index: number, isFirst: boolean, authorisation: Authorisation): Promise<void> {
    const { wallet, recheck } = authorisation
    const { request, progress } = this.#step(index)
    if (request.payload.kind === 'unsupported') throw changed(request.payload.reason)

    // All that can fail harmlessly comes first, because the backend grants an attempt only once.
    await wallet.prepare(request.payload)
    const span = index === 0 ? await this.#firstSpan(authorisation) : [index]
    const isGranted = progress.state === 'opening'
    const offered = isGranted ? [] : await this.#awaitOffer(span, isFirst)
    await recheck(index, this.record.steps[index - 1]?.progress.mined?.block)
    const submission = this.#submission(index, span)
    const position = await submission.locate()
    const granted = isGranted ? progress : await this.#openAttempt(span, offered)
    if (!granted) return

    await this.move(index, { ...granted, ...position, state: 'prompting' })
    const answer = await submission.submit(wallet)
    if (answer === 'split') {
      // Single sends stay within the bundle's attempt, where there is one.
      const held = { state: 'opening', atomic: false } as const
      await this.move(index, granted.attemptId ? held : { state: 'untouched' })
      return this.#send(index, isFirst, { ...authorisation, way: 'one-by-one' })
    }
    await this.move(index, answer)
    // Seeing the transaction now is how a quick cancel is later recognised.
    await this.#check(index).catch(() => undefined)
    // The card shows a refusal at once. The App hears of it only after this look.
    if (answer.refused) await this.#askBackend(index).catch(() => undefined)
  }

  /** The wallet is asked afresh, since a bundle for an account that is not ready starts an upgrade. */
  async #firstSpan({ wallet, way }: Authorisation): Promise<number[]> {
    const steps = this.record.steps.map(({ request }) => request)
    if (way === 'one-by-one') return [0]
    if ((await wayOf(steps, wallet)) === 'atomic') return [...steps.keys()]
    if (way) throw changed('The wallet no longer offers to send these steps as one.')
    return [0]
  }

  /** Resolves to what to journal of the backend's leave, unless that is for other calls. */
  async #openAttempt(span: number[], [current, ...rest]: RequestStep[]) {
    const [index = 0] = span
    if (!current) throw new Error('No step is on offer.')
    const attemptKey = crypto.randomUUID()
    const atomic = rest.length > 0 || undefined
    await this.#unlessSentElsewhere(span, () =>
      this.move(index, { state: 'opening', attemptKey, atomic }, span),
    )
    const attempt = await this.#context.session.openAttempt(current, attemptKey, atomic && rest)
    if (!attempt.payload) {
      await this.move(index, { state: 'untouched' })
      throw changed('The backend has already let a wallet be opened for this step.')
    }
    const granted = { attemptId: attempt.id, sharesAttempt: attempt.id ? atomic : undefined }
    const payloads = [attempt.payload, ...(attempt.rest ?? [])]
    const differences =
      payloads.length === span.length
        ? payloads.flatMap((payload, at) =>
            payloadDifferences(this.#step(index + at).request.payload, payload),
          )
        : [{ field: 'calls', reviewed: `${span.length}`, actual: `${payloads.length}` }]
    if (differences.length === 0) return granted
    await this.move(index, { state: 'mismatched', ...granted, differences })
    return undefined
  }

  #unlessSentElsewhere(span: number[], begin: () => Promise<void>): Promise<void> {
    const names = span.flatMap((at) => this.#step(at).request.sameAs ?? [])
    if (names.length === 0) return begin()
    const { journal, withLock } = this.#context
    const { sessionId } = this.record.origin
    const guarded = async () => {
      const isTaken = (await journal.all())
        .filter(({ key, origin }) => key !== this.record.key && origin.sessionId === sessionId)
        .flatMap(({ steps }) => steps)
        .some((step) => names.includes(step.request.sameAs ?? '') && mayHaveLanded(step))
      if (isTaken)
        throw changed('This transaction has already gone to the wallet, from another card.')
      await begin()
    }
    return withLock(`session ${sessionId}`, guarded, { wait: true })
  }

  /** Waits until the backend offers the steps, and checks that they are still what was reviewed. */
  async #awaitOffer([index = 0, ...rest]: number[], isFirst: boolean): Promise<RequestStep[]> {
    const offered = [await this.#awaitTurn(index, isFirst)]
    for (const { request } of rest.map((at) => this.#step(at))) {
      const current = await this.#context.session.readStep(request)
      assertAsReviewed(request, current)
      offered.push(current)
    }
    return offered
  }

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
      assertAsReviewed(reviewed, current)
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

  /** The wallet never opened, but the backend may have granted an attempt that we never heard of. */
  async #abandonAttempt(index: number): Promise<void> {
    const { session } = this.#context
    const { request, progress } = this.#step(index)
    const detail =
      'It was interrupted just before the wallet opened, so nothing was sent. The backend allows one try, so ask the App again.'
    if (progress.attemptId) {
      const hasStopped = this.record.steps.slice(0, index).some(fellShort)
      return this.move(index, hasStopped ? { state: 'untouched' } : { state: 'failed', detail })
    }
    try {
      const current = await session.readStep(request)
      if (current.state === 'attempted') {
        const rest = progress.atomic ? this.record.steps.slice(1).map((s) => s.request) : undefined
        const { id } = await session.openAttempt(current, progress.attemptKey ?? '', rest)
        const attempt = { attemptId: id, sharesAttempt: progress.atomic }
        return await this.move(index, { state: 'failed', ...attempt, detail })
      }
    } catch (error) {
      if (isTemporary(error) || hasCode(error, 'storage')) throw error
    }
    await this.move(index, { state: 'untouched' })
  }
}
