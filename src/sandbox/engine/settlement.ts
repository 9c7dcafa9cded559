import { randomUUID } from 'node:crypto'
import {
  type Address,
  type Hash,
  isAddressEqual,
  type Transaction,
  TransactionNotFoundError,
} from 'viem'
import type { Chain } from '../chain/chain.ts'
import type { Batch, Outcome, Step, Terms } from './batch.ts'
import type { Thread } from './thread.ts'

type Watch = { thread: Thread; batch: Batch; onSettled(): void; scannedTo?: bigint }

export async function currentTerms({ client }: Chain, address: Address): Promise<Terms> {
  const [nonce, price, tip] = await Promise.all([
    client.getTransactionCount({ address, blockTag: 'pending' }),
    client.getGasPrice(),
    client.estimateMaxPriorityFeePerGas(),
  ])
  return { nonce, maxFeePerGas: 2n * price + tip, maxPriorityFeePerGas: tip }
}

function isExpected({ sabotage }: Batch, { call }: Step, sent: Transaction) {
  return (
    sabotage !== 'expect-another-call' &&
    sent.to !== null &&
    isAddressEqual(sent.from, call.from) &&
    isAddressEqual(sent.to, call.to) &&
    sent.value === call.value &&
    sent.input === call.data.toLowerCase()
  )
}

/** Follows batches to their end, from the wallet's reports and from the chain itself. */
export class Settlement {
  readonly #chain: Chain
  /** In the order that their wallets were last asked. */
  readonly #watches = new Map<Batch, Watch>()
  readonly #claimed = new Set<Hash>()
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
      return change?.()
    })
    this.#queue = result.catch(() => {})
    return result
  }

  async openAttempt(batch: Batch, step: Step, requestId: string) {
    const afterBlock = await this.#chain.client.getBlockNumber()
    step.terms = await currentTerms(this.#chain, step.call.from)
    step.attempt = { id: randomUUID(), requestId, afterBlock, hashes: [] }
    const watch = this.#watches.get(batch)
    this.#watches.delete(batch)
    if (watch) this.#watches.set(batch, { ...watch, scannedTo: afterBlock })
    this.#touch(batch, step)
  }

  /** A further hash is a wallet's speed-up. Any of them may be the one that lands. */
  report(batch: Batch, step: Step, hash: Hash) {
    if (step.outcome || !step.attempt || step.attempt.hashes.includes(hash)) return
    step.attempt.hashes.push(hash)
    this.#touch(batch, step)
  }

  /** Ends a step. Unless it is confirmed, the steps after it end too. */
  end(batch: Batch, step: Step, outcome: Outcome) {
    if (step.outcome) return
    const later = outcome === 'confirmed' ? [] : batch.steps.slice(batch.steps.indexOf(step) + 1)
    const knockOn = outcome === 'rejected' || outcome === 'expired' ? outcome : 'skipped'
    for (const each of [step, ...later.filter((other) => !other.outcome)]) {
      each.outcome = each === step ? outcome : knockOn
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

  #touch(batch: Batch, step: Step) {
    step.version += 1
    this.#watches.get(batch)?.thread.notify()
  }

  async #check(watch: Watch) {
    const { batch, thread } = watch
    if (thread.closed) return void this.#watches.delete(batch)
    const [step, next] = batch.steps.filter(({ outcome }) => !outcome)
    if (!step) return
    if (!step.attempt) {
      if (Date.now() > batch.expiresAt) this.end(batch, step, 'expired')
      return
    }
    const sent = (await this.#findReported(step)) ?? (await this.#findUnreported(watch, step))
    if (!sent) return
    const { status, blockNumber } = await this.#chain.client.getTransactionReceipt(sent)
    const matches = isExpected(batch, step, sent) && blockNumber > step.attempt.afterBlock
    const mined = status === 'success' ? 'confirmed' : 'reverted'
    const outcome = matches ? mined : 'mismatched'
    if (outcome === 'confirmed' && next) {
      next.terms = await currentTerms(this.#chain, next.call.from)
      this.#touch(batch, next)
    }
    this.#claimed.add(sent.hash)
    step.minedHash = sent.hash
    this.end(batch, step, outcome)
  }

  async #findReported({ attempt }: Step) {
    for (const hash of attempt?.hashes ?? []) {
      const sent = await this.#chain.client.getTransaction({ hash }).catch((error) => {
        if (!(error instanceof TransactionNotFoundError)) throw error
      })
      if (sent?.blockHash) return sent
    }
    return undefined
  }

  async #findUnreported(watch: Watch, step: Step) {
    const { client } = this.#chain
    const latest = await client.getBlockNumber()
    for (let blockNumber = (watch.scannedTo ?? latest) + 1n; blockNumber <= latest; blockNumber++) {
      const { transactions } = await client.getBlock({ blockNumber, includeTransactions: true })
      const sent = transactions.find(
        (each) => !this.#claimed.has(each.hash) && isExpected(watch.batch, step, each),
      )
      if (sent) return sent
      watch.scannedTo = blockNumber
    }
    return undefined
  }
}
