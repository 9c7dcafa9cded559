import { randomUUID } from 'node:crypto'
import type { Address, Hash } from 'viem'
import { findCall, type Mined, readMined, type Verdict } from '../chain/calls-made.ts'
import type { Chain } from '../chain/chain.ts'
import type { Attempt, BatchRequest, Step, StepEnding, Terms } from './batch-request.ts'
import type { Thread } from './thread.ts'

type Finding = { hash?: Hash; outcome: StepEnding; id?: string }
type Watch = { thread: Thread; batch: BatchRequest; onSettled(): void; scannedTo?: bigint }

export async function currentTerms({ client }: Chain, address: Address): Promise<Terms> {
  const [nonce, price, tip] = await Promise.all([
    client.getTransactionCount({ address, blockTag: 'pending' }),
    client.getGasPrice(),
    client.estimateMaxPriorityFeePerGas(),
  ])
  return { nonce, maxFeePerGas: 2n * price + tip, maxPriorityFeePerGas: tip }
}

/** Follows batches to their end, from the wallet's reports and from the chain itself. */
export class Settlement {
  readonly #chain: Chain
  /** In the order that their wallets were last asked. */
  readonly #watches = new Map<BatchRequest, Watch>()
  /** The calls on the chain that have settled a step. */
  readonly #claimed = new Set<string>()
  #queue: Promise<unknown> = Promise.resolve()
  #timer: NodeJS.Timeout | undefined

  constructor(chain: Chain) {
    this.#chain = chain
  }

  watch(watch: Watch) {
    this.#watches.set(watch.batch, watch)
    this.#schedule()
  }

  /** Brings every batch up to date with the chain, and then runs `change` with nothing between. */
  sync<Result>(change?: () => Result | Promise<Result>) {
    const result = this.#queue.then(async () => {
      // Latest first: of two requests for the same call, the older is the likelier abandoned.
      for (const watch of [...this.#watches.values()].reverse()) await this.#check(watch)
      for (const { batch } of [...this.#watches.values()]) await this.#followEarlier(batch)
      return change?.()
    })
    this.#queue = result.catch(() => {})
    return result
  }

  async openAttempt(batch: BatchRequest, step: Step, requestId: string, isBundle: boolean) {
    const afterBlock = await this.#chain.client.getBlockNumber()
    step.terms = await currentTerms(this.#chain, step.call.from)
    const attempt = { id: randomUUID(), requestId, afterBlock, hashes: [], isBundle }
    for (const each of isBundle ? batch.steps : [step]) each.attempt = attempt
    const watch = this.#watches.get(batch)
    this.#watches.delete(batch)
    if (watch) this.#watches.set(batch, { ...watch, scannedTo: afterBlock })
    this.#touch(batch, step)
  }

  /** A further hash for one step is a wallet's speed-up. Any of them may be the one that lands. */
  report(batch: BatchRequest, { attempt }: Step, hashes: Hash[]) {
    const open = batch.steps.filter((step) => step.attempt === attempt && !step.outcome)
    const fresh = hashes.filter((hash) => !attempt?.hashes.includes(hash))
    if (open.length === 0 || fresh.length === 0) return
    attempt?.hashes.push(...new Set(fresh))
    for (const step of open) this.#touch(batch, step)
  }

  /** Ends a step. Unless it is confirmed, the steps after it end too. */
  end(batch: BatchRequest, step: Step, outcome: StepEnding, reason?: string) {
    if (step.outcome) return
    step.reason = reason
    const later = outcome === 'confirmed' ? [] : batch.steps.slice(batch.steps.indexOf(step) + 1)
    const knockOn = (each: Step) => {
      const sharesFate = each.minedHash || outcome === 'rejected' || outcome === 'expired'
      return sharesFate ? outcome : 'skipped'
    }
    for (const each of [step, ...later.filter((other) => !other.outcome)]) {
      each.outcome = each === step ? outcome : knockOn(each)
      this.#touch(batch, each)
    }
    if (batch.steps.some((each) => !each.outcome)) return
    this.#watches.get(batch)?.onSettled()
    this.#watches.delete(batch)
  }

  async stop() {
    this.#watches.clear()
    clearTimeout(this.#timer)
    await this.#queue
  }

  #schedule() {
    if (this.#timer || this.#watches.size === 0) return
    this.#timer = setTimeout(async () => {
      await this.sync().catch(() => {}) // The next round tries again, and requests show the error.
      this.#timer = undefined
      this.#schedule()
    }, 200)
  }

  #touch(batch: BatchRequest, step: Step) {
    step.version += 1
    this.#watches.get(batch)?.thread.notify()
  }

  async #check(watch: Watch) {
    const { batch, thread } = watch
    if (thread.closed) return void this.#watches.delete(batch)
    for (const [index, step] of batch.steps.entries()) {
      if (step.outcome) continue
      const { attempt } = step
      if (!attempt) {
        if (Date.now() > batch.expiresAt) this.end(batch, step, 'expired')
        return
      }
      const found =
        (await this.#findReported(batch, step, attempt)) ??
        (await this.#findUnreported(watch, step))
      if (!found) return
      await this.#settle(batch, step, found, batch.steps.slice(index + 1))
    }
  }

  /** A batch that needs earlier requests opens once they have landed, and ends if one does not. */
  async #followEarlier(batch: BatchRequest) {
    const { after = [], steps } = batch
    const [first] = steps
    if (!first || first.terms || first.attempt) return
    if (after.some(({ outcome }) => outcome && outcome !== 'confirmed')) {
      this.end(batch, first, 'skipped')
    } else if (after.every(({ outcome }) => outcome)) {
      first.terms = await currentTerms(this.#chain, first.call.from)
      this.#touch(batch, first)
    }
  }

  async #settle(batch: BatchRequest, step: Step, { hash, outcome, id }: Finding, later: Step[]) {
    const [next] = later
    if (outcome === 'confirmed' && next && !next.attempt) {
      next.terms = await currentTerms(this.#chain, next.call.from)
      this.#touch(batch, next)
    }
    if (id) this.#claimed.add(id)
    if (hash) {
      // Steps that went in one transaction fail with it, and were not left unsent.
      const mined = outcome === 'confirmed' ? undefined : await readMined(this.#chain, hash)
      const beside = later.filter(({ call, attempt }) => attempt && mined && findCall(mined, call))
      for (const each of [step, ...beside]) each.minedHash = hash
    }
    this.end(batch, step, outcome)
  }

  #judge({ sabotage }: BatchRequest, { call, attempt }: Step, mined: Mined): Verdict | undefined {
    const isInTime = attempt && mined.blockNumber > attempt.afterBlock
    if (!isInTime || sabotage === 'expect-another-call') return undefined
    return findCall(mined, call, this.#claimed)
  }

  async #findReported(
    batch: BatchRequest,
    step: Step,
    attempt: Attempt,
  ): Promise<Finding | undefined> {
    const landed: Hash[] = []
    for (const hash of attempt.hashes) {
      const mined = await readMined(this.#chain, hash)
      if (!mined) continue
      const verdict = this.#judge(batch, step, mined)
      if (verdict) return { hash, ...verdict }
      landed.push(hash)
    }
    if (landed.length === 0) return undefined
    if (!attempt.isBundle) return { hash: landed[0] as Hash, outcome: 'mismatched' }
    if (landed.length < attempt.hashes.length) return undefined
    // A bundle's report names all that landed. A hash that served no step took this one's place.
    const stray = landed.find((hash) => !batch.steps.some(({ minedHash }) => minedHash === hash))
    return stray ? { hash: stray, outcome: 'mismatched' } : { outcome: 'given-up' }
  }

  async #findUnreported(watch: Watch, step: Step): Promise<Finding | undefined> {
    const { client } = this.#chain
    const latest = await client.getBlockNumber()
    const account = step.call.from.slice(2).toLowerCase()
    for (let blockNumber = (watch.scannedTo ?? latest) + 1n; blockNumber <= latest; blockNumber++) {
      const { transactions } = await client.getBlock({ blockNumber, includeTransactions: true })
      for (const { hash, from, to, input } of transactions) {
        if (!`${from} ${to} ${input}`.toLowerCase().includes(account)) continue
        const mined = await readMined(this.#chain, hash)
        const verdict = mined && this.#judge(watch.batch, step, mined)
        // Unreported, only the call itself ties a transaction to this request.
        if (verdict?.id) return { hash, ...verdict }
      }
      watch.scannedTo = blockNumber
    }
    return undefined
  }
}
