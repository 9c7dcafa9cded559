import { type Hash, type Hex, keccak256, stringToHex } from 'viem'
import { messageOf, PlaygroundError } from '../base/errors.ts'
import { hashSchema, hexSchema } from '../base/schemas.ts'
import { sleep } from '../base/sleep.ts'
import type { CommitRecord, RequestOrigin } from '../commit/commit-record.ts'
import { Committer } from '../commit/committer.ts'
import { Journal } from '../commit/journal.ts'
import { createChainReader } from '../evm/chain-reader.ts'
import { type Card, isOpen } from '../thread/cards.ts'
import type { Conversation } from '../thread/conversation.ts'
import type { Outcome, Progress } from '../thread/outcome.ts'
import type { CallPayload } from '../thread/request.ts'
import type { WalletRequests } from '../thread/session.ts'
import { despiteBlip } from './await-app.ts'
import type { Evidence } from './checks/check.ts'
import { isSignature } from './checks/wallet-checks.ts'
import { fundSeed } from './fund-seed.ts'
import type { JourneyChain, JourneySend } from './journey-chain.ts'
import type { Callback, Journey } from './journey-schema.ts'

const madeUpSignature: Hex = `0x${'11'.repeat(64)}1b`
const localPollMs = 10

/** Stands in for the user during a run. It holds no key, and never opens a real wallet. */
export class JourneyWallet {
  chainId: number | undefined
  /** Why something that was meant to run did not succeed. */
  readonly failures: string[] = []
  #conversation: Conversation
  #origin: RequestOrigin
  #chain: JourneyChain | undefined
  #requests: WalletRequests
  #committer: Committer
  #executions: JourneySend[] = []

  constructor(
    conversation: Conversation,
    origin: RequestOrigin,
    chain: JourneyChain | undefined,
    lost: AbortSignal,
  ) {
    this.#conversation = conversation
    this.#origin = origin
    this.#chain = chain
    const { session } = conversation
    this.#requests = {
      readStep: (...request) => despiteBlip(() => session.readStep(...request)),
      openAttempt: (...request) => despiteBlip(() => session.openAttempt(...request)),
      report: (...request) => despiteBlip(() => session.report(...request)),
    }
    const records = new Map<string, CommitRecord>()
    const store = {
      get: async (key: string) => records.get(key),
      put: async (record: CommitRecord) => void records.set(record.key, record),
      all: async () => [...records.values()],
    }
    this.#committer = new Committer({
      journal: new Journal(store, ({ key: _key, origin: _origin, trail: _trail, ...outcome }) =>
        this.#log(outcome),
      ),
      session: () => this.#requests,
      chain: async () => createChainReader(this.#needChain().client),
      clock: { now: Date.now, sleep: () => sleep(localPollMs).then(() => lost.throwIfAborted()) },
      // A run is the only user of its records, and does one thing at a time.
      withLock: (_key, work) => work(),
    })
  }

  async connect(journey: Journey): Promise<void> {
    this.chainId = this.#chain?.lentId ?? (await this.#chain?.id())
    // A chain may start at its first use. A wallet is sure to use it, and the wait is not the App's.
    if (journey.wallet_seed?.address) await this.#chain?.now()
    if (this.#chain) this.failures.push(...(await fundSeed(this.#chain, journey)))
  }

  /** Commits on the sandbox's chain as the page would, so that the App hears the truth. */
  commit(card: Card): Promise<void> {
    const wallet = {
      prepare: async () => {},
      send: async (call: CallPayload) => (await this.#execute(call)).hash,
      sign: () => Promise.reject(new Error('A journey has no key to sign with.')),
    }
    return this.#committer.commit(this.#origin, card.request, { wallet, recheck: async () => {} })
  }

  reject(card: Card): Promise<void> {
    return this.#committer.reject(this.#origin, card.request)
  }

  /**
   * Runs a card's calls for evidence alone, and tells the App nothing. Resolves to whether
   * all landed, or to nothing where they cannot be run.
   */
  async rehearse(card: Card): Promise<boolean | undefined> {
    const { batch } = card
    if (!batch || !this.#canRun(card)) return undefined
    const { calls, ...sender } = batch
    for (const call of calls) {
      const payload: CallPayload = { kind: 'call', ...sender, ...call }
      const execution = await this.#execute(payload).catch(() => undefined)
      if (!execution?.succeeded) return false
    }
    return true
  }

  /** What ran on the chain, or why that cannot stand for what the App proposed. */
  evidenceFor(cards: Card[]): Evidence['onChain'] {
    const chain = this.#chain
    if (!chain) return { whyNot: 'It needs the sandbox, or a fork of the chain' }
    const elsewhere = cards.find(({ chainId }) => chainId !== undefined && chainId !== this.chainId)
    if (elsewhere) {
      return {
        whyNot: `The App used chain ${elsewhere.chainId}, and the ${chain.kind} is chain ${this.chainId}`,
      }
    }
    const waiting = cards.filter((card) => isOpen(card) && !card.steps.some(isSignature))
    return waiting.every((card) => this.#canRun(card))
      ? { chain, executions: this.#executions }
      : { whyNot: "The staged transactions' exact bytes are not known" }
  }

  /** Tells the App of a success that never happened, with the journey's own dummy values. */
  async pretend(
    { request }: Card,
    { transaction_hash, tx_hashes = [], signature }: Callback,
  ): Promise<void> {
    const session = this.#requests
    const steps: Outcome['steps'] = []
    for (const [index, step] of request.entries()) {
      const current = await session.readStep(step)
      // A backend that watches the chain holds later steps back, and cannot be fooled about them.
      if (current.state !== 'open') break
      const { id: attemptId } = await session.openAttempt(current, crypto.randomUUID())
      const hash: Hash =
        hashSchema.safeParse(tx_hashes[index] ?? transaction_hash).data ??
        keccak256(stringToHex(`made up ${step.id}`))
      const progress: Progress =
        step.payload.kind === 'call'
          ? { state: 'confirmed', attemptId, hash }
          : { state: 'signed', signature: hexSchema.safeParse(signature).data ?? madeUpSignature }
      steps.push({ request: step, progress })
    }
    const outcome: Outcome = {
      requestId: request[0]?.requestId ?? '',
      revision: 0,
      steps,
      running: false,
      declined: false,
      notice: 'sent',
    }
    await session.report(outcome)
    this.#log(outcome)
  }

  async #execute(call: CallPayload): Promise<JourneySend> {
    const chain = this.#needChain()
    try {
      const execution = await chain.execute(call)
      this.#executions.push(execution)
      if (!execution.succeeded)
        this.failures.push(`The call to ${call.to} reverted on the ${chain.kind}.`)
      return execution
    } catch (error) {
      this.failures.push(
        `The call to ${call.to} could not be sent on the ${chain.kind}: ${messageOf(error)}`,
      )
      throw new PlaygroundError('wallet-not-ready', messageOf(error), { hint: 'Nothing was sent.' })
    }
  }

  #canRun({ batch }: Card): boolean {
    return batch !== undefined && batch.chainId === this.chainId
  }

  #log(outcome: Outcome): void {
    this.#conversation.append({ events: [{ type: 'outcome', outcome }] })
  }

  #needChain(): JourneyChain {
    if (!this.#chain) throw new Error('This run has no chain.')
    return this.#chain
  }
}
