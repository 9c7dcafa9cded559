import { setImmediate } from 'node:timers/promises'
import { PlaygroundError } from '../../base/errors.ts'
import { cardsOf } from '../../thread/cards.ts'
import { payloadDifferences } from '../../thread/request.ts'
import { emptyThread } from '../../thread/thread.ts'
import { recordKey } from '../commit-record.ts'
import { Committer } from '../committer.ts'
import { Journal } from '../journal.ts'
import { ModelBackend } from './model-backend.ts'
import { ModelChain } from './model-chain.ts'

export const origin = {
  backendUrl: 'backend',
  threadId: 'thread',
  sessionId: 'session',
  ownerId: 'owner',
}
export const keyOf = (requestId) => recordKey(origin, requestId)

const failure = (code) => new PlaygroundError(code, code, { hint: '' })
const unreachable = failure('unreachable')
const injected = new Error('An injected fault.')
const walletErrors = { decline: failure('wallet-declined'), lock: failure('wallet-not-ready') }
const revisable = [
  'untouched',
  'opening',
  'prompting',
  'unknown',
  'pending',
  'dismissed',
  'disowned',
  'rejected',
  'failed',
]

/**
 * Two tabs with a real committer and journal each. Whatever they ask of the outside waits in a
 * queue until `tick` serves it, so a schedule can put a crash or a fault at any await.
 */
export class ModelWorld {
  stored = new Map()
  /** The wallet's answers that a tab has heard, less those that died unsaved with their tab. */
  answers = new Map()
  /** The broken invariants. */
  breaches = []
  /** What happened in this schedule, to show that the schedules reach what matters. */
  reached = new Set()
  /** What the wallet will do with its next prompts. After these, it sends. */
  walletPlan = []
  /** How many of the next requests of each kind fail. */
  faults = { read: 0, write: 0, rpc: 0, request: 0, answer: 0, prepare: 0, status: 0 }
  /** How many requests of each kind were made. */
  counts = { rpc: 0, request: 0 }
  /** The block that each recheck was to wait for. */
  rechecks = []
  now = 0
  #queue = []
  #locks = new Map()
  #prompted = new Set()
  #shown = new Map()

  constructor(setup, JournalClass = Journal) {
    this.setup = { account: 'key', ...setup }
    this.chain = new ModelChain(setup.account)
    this.backend = new ModelBackend(setup, this.chain)
    this.JournalClass = JournalClass
    this.tabs = [this.#openTab(), this.#openTab()]
  }

  /** Serves one waiting request, and lets its tab run up to the next. */
  async tick(pick = 0) {
    await setImmediate()
    const [next] = this.#queue.splice(pick % (this.#queue.length || 1), 1)
    next?.serve()
    return next !== undefined
  }

  /** Kills a tab wherever it is. An open prompt outlives it. */
  reload(index) {
    const tab = this.tabs[index]
    tab.isDead = true
    this.#queue = this.#queue.filter((waiting) => waiting.tab !== tab)
    for (const [key, holder] of this.#locks) {
      if (holder !== tab) continue
      this.#locks.delete(key)
      for (const { progress } of this.stored.get(key)?.steps ?? [])
        this.reached.add(`crash while ${progress.atomic ? 'a bundle is ' : ''}${progress.state}`)
    }
    for (const [id, answer] of this.answers) if (answer.heardBy === tab) this.answers.delete(id)
    this.tabs[index] = this.#openTab()
  }

  /** Starts a call as a button would. Only the errors that a user should see may come of it. */
  call(index, method, ...args) {
    this.tabs[index].committer[method](...args).catch((error) => {
      if (!(error instanceof PlaygroundError) && error !== injected) this.breaches.push(`${error}`)
    })
  }

  /** Clicks Commit or Reject on what the backend shows now, whatever state the card is in. */
  decide(index, method, requestId) {
    const tab = this.tabs[index]
    const reviewed = this.backend.requests[requestId].map((step) => this.backend.readStep(step))
    const { bundles } = this.setup
    let next = 0
    const recheck = async (at, notBefore) => {
      next = at
      this.rechecks.push(notBefore)
    }
    const wallet = {
      prepare: () => this.#wait(tab, () => this.#failIf('prepare', walletErrors.lock)),
      send: (call) => this.#prompt(tab, [reviewed[next]], [call]),
      bundles: {
        areSupported: () => this.#wait(tab, () => bundles !== undefined),
        send: (calls) =>
          bundles === 'atomic'
            ? this.#prompt(tab, reviewed, calls)
            : this.#wait(tab, () => Promise.reject(failure('unsupported'))),
      },
    }
    this.call(index, method, origin, reviewed, { wallet, recheck })
  }

  async #prompt(tab, steps, calls) {
    const [{ requestId, index }] = steps
    const record = this.stored.get(keyOf(requestId))
    const before = record?.steps[index - 1]?.request.payload
    this.#require(!before || this.chain.landed(before).length > 0, 'a step was sent out of turn')
    this.#require(!record?.declined, 'a step was sent after Reject')
    this.#require(calls.length === steps.length, 'a step was sent unreviewed')
    for (const [at, { id, payload }] of steps.entries()) {
      this.#require(!this.#prompted.has(id), 'a step was sent twice')
      const isReviewed = payloadDifferences(payload, calls[at]).length === 0
      this.#require(isReviewed, 'a step was sent unreviewed')
      this.#prompted.add(id)
    }

    const stepIds = steps.map(({ id }) => id)
    const bundleId = steps.length > 1 ? `bundle of ${requestId}` : undefined
    const [choice, hash] = await this.#wait(undefined, () => {
      const choice = this.walletPlan.shift() ?? 'send'
      this.reached.add(`wallet: ${choice}`)
      const sent = { calls, stepIds, bundleId, isHidden: choice.includes('unseen') }
      return [choice, choice.startsWith('send') && this.chain.broadcast(sent)]
    })
    return this.#wait(tab, () => {
      if (choice.endsWith('fail')) throw injected
      // Rabby does this when its node takes a transaction and never answers.
      const refusal = hash && walletErrors[choice.split(' ').at(-1)]
      if (refusal) throw refusal
      // Neither of a Safe's answers names a transaction.
      if (hash && !bundleId && this.setup.account.startsWith('safe'))
        return this.setup.account === 'safe' ? undefined : `${hash}ff`
      for (const id of stepIds) this.answers.set(id, { choice, hash, heardBy: tab })
      if (!hash) throw walletErrors[choice]
      return bundleId ?? hash
    })
  }

  #put(record) {
    this.#failIf('write', injected)
    for (const [index, { request, progress }] of record.steps.entries()) {
      const was = this.stored.get(record.key)?.steps[index].progress.state ?? 'untouched'
      const isKept = revisable.includes(was) || was === progress.state
      this.#require(isKept, 'a saved outcome was overwritten')
      const answer = this.answers.get(request.id)
      if (answer?.heardBy && progress.state === 'unknown' && !progress.refused)
        answer.wasOvertaken = true
      if (answer && !['prompting', 'unknown', 'dismissed', 'disowned'].includes(progress.state))
        answer.heardBy = undefined
      this.reached.add(progress.unseen ? 'unseen' : progress.state)
      for (const flag of ['awaitsOwners', 'nonceSpent']) if (progress[flag]) this.reached.add(flag)
      if (progress.refused) this.reached.add(`refused and ${progress.state}`)
      if (progress.atomic) this.reached.add(`bundle ${progress.state}`)
      if (this.chain.isRelayed) this.reached.add(`relayed ${progress.state}`)
      if (was !== progress.state) this.reached.add(`${was} to ${progress.state}`)
    }
    this.stored.set(record.key, record)
    this.#look(record.requestId)
  }

  /** A request's card, once the backend's own look at the chain has reached the page. */
  cardOf(requestId) {
    const outcome = this.stored.get(keyOf(requestId))
    const steps = this.backend.requests[requestId].map((step) => [
      step.id,
      this.backend.hasFound(step) ? { ...step, state: 'confirmed' } : this.backend.readStep(step),
    ])
    const outcomes = new Map(outcome ? [[requestId, outcome]] : [])
    return cardsOf({ ...emptyThread, steps: new Map(steps), outcomes })[0]
  }

  #look(requestId) {
    const { state, steps, request } = this.cardOf(requestId)
    // Of two identical sends with no hash, each may be credited with the other's transaction.
    const isSwapped = steps.some(({ hash }, at) =>
      this.chain.mined.some((sent) => sent.hash === hash && !sent.stepIds.includes(request[at].id)),
    )
    if (isSwapped) return void this.#shown.delete(requestId)
    const wasConfirmed = this.#shown.get(requestId) === 'Confirmed'
    this.#require(!wasConfirmed || state === 'Confirmed', `a Confirmed card went back to ${state}`)
    this.#shown.set(requestId, state)
  }

  #openTab() {
    const tab = { isDead: false }
    const disk = (read) =>
      this.#wait(tab, () => {
        this.#failIf('read', injected)
        return read()
      })
    const overNetwork = (act) =>
      this.#wait(tab, () => {
        this.#failIf('request', unreachable)
        const answer = act()
        this.#failIf('answer', unreachable)
        return answer
      })
    const store = {
      get: (key) => disk(() => this.stored.get(key)),
      all: () => disk(() => [...this.stored.values()]),
      put: (record) => this.#wait(tab, () => this.#put(record)),
    }
    const session = {
      readStep: (step) => overNetwork(() => this.backend.readStep(step)),
      openAttempt: (...args) => overNetwork(() => this.backend.openAttempt(...args)),
      report: (record) => {
        const isSaved = this.stored.get(record.key) === record
        this.#require(isSaved, 'an outcome was reported before it was saved')
        return overNetwork(() => this.backend.report(record))
      },
    }
    const reader = {}
    for (const [name, read] of Object.entries(this.chain.reader)) {
      reader[name] = (...args) =>
        this.#wait(tab, () => {
          this.#failIf('rpc', injected)
          return read(...args)
        })
    }
    tab.committer = new Committer({
      journal: new this.JournalClass(store, () => {}),
      session: () => session,
      chain: async () => reader,
      bundleStatus: (id) =>
        this.#wait(tab, () => {
          if (this.faults.status === 0) return this.chain.bundleStatus(id)
          this.faults.status--
        }),
      // Time runs fast, so that every deadline passes within a few polls.
      clock: {
        now: () => ++this.now,
        sleep: (ms) =>
          this.#wait(tab, () => {
            this.now += ms * 60
          }),
      },
      withLock: async (key, work, { wait } = {}) => {
        while (wait && this.#locks.has(key)) await this.#wait(tab, () => {})
        if (this.#locks.has(key)) {
          return void this.reached.add(this.#locks.get(key) === tab ? 'double click' : 'two tabs')
        }
        if (tab.isDead) return
        this.#locks.set(key, tab)
        await work().finally(() => tab.isDead || this.#locks.delete(key))
      },
    })
    return tab
  }

  #wait(tab, act) {
    return new Promise((resolve, reject) => {
      const serve = () => {
        try {
          resolve(act())
        } catch (error) {
          reject(error)
        }
      }
      if (!tab?.isDead) this.#queue.push({ tab, serve })
    })
  }

  #failIf(kind, error) {
    if (kind in this.counts) this.counts[kind]++
    if (this.faults[kind] === 0) return
    this.faults[kind]--
    this.reached.add(`failed ${kind}`)
    throw error
  }

  #require(holds, breach) {
    if (!holds) this.breaches.push(breach)
  }
}
