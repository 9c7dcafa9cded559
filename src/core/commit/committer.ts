import type { Hash } from 'viem'
import { PlaygroundError } from '../base/errors.ts'
import type { RecordStep } from '../thread/outcome.ts'
import type { RequestStep } from '../thread/request.ts'
import {
  type CommitRecord,
  hasLanded,
  isInDoubt,
  type RequestOrigin,
  recordKey,
} from './commit-record.ts'
import { type Authorisation, type CommitContext, CommitRun } from './commit-run.ts'

interface Options extends Omit<CommitContext, 'session'> {
  session(origin: RequestOrigin): CommitContext['session']
}

/** A background check holds the lock now and then, and must not swallow the user's click. */
const queued = { wait: true }

/** The only way to the wallet. Every method is safe to call twice, and from two tabs. */
export class Committer {
  #options: Options

  constructor(options: Options) {
    this.#options = options
  }

  /** Carries out one click on Commit for the steps that the user reviewed. */
  commit(origin: RequestOrigin, reviewed: RequestStep[], authorisation: Authorisation) {
    // It does not queue, so that a double click is one click.
    return this.#decide(origin, reviewed, { wait: false }, async (run) => {
      if (reviewed.some(({ index, count }, at) => index !== at || count !== reviewed.length)) {
        throw new PlaygroundError('review-changed', 'Only part of this batch has arrived.', {
          hint: 'The wallet was not opened. Wait for the rest, then review it.',
        })
      }
      run.record = await this.#options.journal.saveIntent({ ...run.record, running: true })
      try {
        await run.sendAll(authorisation)
      } finally {
        // What recovery cannot do now it does later, and the run's own error is the one to show.
        await this.#recover(run.record.key).catch(() => undefined)
      }
    })
  }

  /** Tells the App that whatever has not been sent will not be. */
  reject(origin: RequestOrigin, reviewed: RequestStep[]) {
    return this.#decide(origin, reviewed, queued, async (run) => {
      const declined = { ...run.record, declined: true, notice: 'due' } as const
      run.record = await this.#options.journal.saveIntent(declined)
      await run.notify()
    })
  }

  /** Checks the chain and retries the report. It never opens the wallet. */
  resume(key: string) {
    return this.#options.withLock(key, () => this.#recover(key))
  }

  /** Tries a report that was given up on, now that its identity has signed in again. */
  renotify(key: string) {
    return this.#options.withLock(
      key,
      async () => {
        const record = await this.#options.journal.get(key)
        if (record?.notice !== 'impossible') return
        const run = this.#run(record)
        await run.save({ ...record, notice: 'due' })
        await run.notify()
      },
      queued,
    )
  }

  /** Gives up on a step whose fate is unknown. The App is told nothing, since we know nothing. */
  dismiss(key: string) {
    return this.#withStepInDoubt(key, async (run, index, { progress }) => {
      if (progress.state === 'unknown') await run.move(index, { state: 'dismissed' })
    })
  }

  /** Takes the user's word that they rejected a step in the wallet, and tells the App. */
  disown(key: string) {
    return this.#withStepInDoubt(key, (run, index) => run.disown(index))
  }

  /** Takes the user's word for which transaction a step in doubt became, once the chain agrees. */
  enterHash(key: string, hash: Hash) {
    return this.#withStepInDoubt(key, async (run, index) => {
      await run.claim(index, hash)
      await run.recover()
    })
  }

  async #recover(key: string) {
    const record = await this.#options.journal.get(key)
    if (record) await this.#run(record).recover()
  }

  /** Runs a decision of the user's, unless the journal shows that the time for one has passed. */
  #decide(
    origin: RequestOrigin,
    reviewed: RequestStep[],
    lock: { wait: boolean },
    act: (run: CommitRun) => Promise<void>,
  ) {
    const requestId = reviewed[0]?.requestId ?? ''
    const key = recordKey(origin, requestId)
    return this.#options.withLock(
      key,
      async () => {
        const saved = await this.#options.journal.get(key)
        const isOver = (step: RecordStep) => step.progress.state !== 'untouched' && !hasLanded(step)
        if (saved && (saved.declined || saved.steps.some(isOver))) return

        const steps = reviewed.map(({ review: _, ...request }, index): RecordStep => {
          const begun = saved?.steps[index]
          if (begun && begun.progress.state !== 'untouched') return begun
          return { request, progress: { state: 'untouched' } }
        })
        if (steps.every(hasLanded)) return
        const blank = { revision: 0, running: false, declined: false, notice: 'none' } as const
        await act(this.#run({ ...blank, ...saved, key, origin, requestId, steps }))
      },
      lock,
    )
  }

  #withStepInDoubt(
    key: string,
    act: (run: CommitRun, index: number, step: RecordStep) => Promise<void>,
  ) {
    return this.#options.withLock(
      key,
      async () => {
        const record = await this.#options.journal.get(key)
        const index = record?.steps.findIndex(isInDoubt) ?? -1
        const step = record?.steps[index]
        if (record && step) await act(this.#run(record), index, step)
      },
      queued,
    )
  }

  #run(record: CommitRecord): CommitRun {
    return new CommitRun(record, {
      ...this.#options,
      session: this.#options.session(record.origin),
    })
  }
}
