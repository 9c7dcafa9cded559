import { type Hash, type Hex, keccak256, stringToHex } from 'viem'
import { messageOf, PlaygroundError } from '../errors.ts'
import { hashSchema, hexSchema } from '../schemas.ts'
import { sleep } from '../sleep.ts'
import type { Conversation } from '../thread/conversation.ts'
import type { Card } from '../transactions/cards.ts'
import { createChainReader } from '../transactions/chain-reader.ts'
import type {
  CommitRecord,
  Outcome,
  Progress,
  RequestOrigin,
} from '../transactions/commit-record.ts'
import { Committer } from '../transactions/committer.ts'
import { Journal } from '../transactions/journal.ts'
import type { CallPayload } from '../transactions/request.ts'
import type { Execution, JourneyChain } from './journey-chain.ts'
import type { Callback } from './journey-schema.ts'

const madeUpSignature: Hex = `0x${'11'.repeat(64)}1b`
const localPollMs = 50

/** Stands in for the user during a run. It holds no key, and never opens a real wallet. */
export class JourneyWallet {
  readonly executions: Execution[] = []
  /** Why something that was meant to run did not succeed. */
  readonly failures: string[] = []
  #conversation: Conversation
  #origin: RequestOrigin
  #chain: JourneyChain | undefined
  #committer: Committer

  constructor(conversation: Conversation, origin: RequestOrigin, chain: JourneyChain | undefined) {
    this.#conversation = conversation
    this.#origin = origin
    this.#chain = chain
    const records = new Map<string, CommitRecord>()
    const store = {
      get: async (key: string) => records.get(key),
      put: async (record: CommitRecord) => void records.set(record.key, record),
      all: async () => [...records.values()],
    }
    this.#committer = new Committer({
      journal: new Journal(store, ({ key: _key, origin: _origin, ...outcome }) =>
        this.#log(outcome),
      ),
      session: () => conversation.session,
      chain: async () => createChainReader(this.#needChain().client),
      clock: { now: Date.now, sleep: () => sleep(localPollMs) },
      // A run is the only user of its records, and does one thing at a time.
      withLock: (_key, work) => work(),
    })
  }

  /** Commits on the sandbox's chain as the page would, so that the App hears the truth. */
  commit(card: Card): Promise<void> {
    const wallet = {
      prepare: async () => {},
      send: async (call: CallPayload) => (await this.#execute(call)).hash,
      sign: () => Promise.reject(new Error('A journey has no key to sign with.')),
    }
    return this.#needChain().exclusively(() =>
      this.#committer.commit(this.#origin, card.request, { wallet, recheck: async () => {} }),
    )
  }

  reject(card: Card): Promise<void> {
    return this.#committer.reject(this.#origin, card.request)
  }

  /** Runs a card's calls for evidence alone, and tells the App nothing. Resolves to whether all landed. */
  rehearse({ batch }: Card): Promise<boolean> {
    return this.#needChain().exclusively(async () => {
      for (const call of batch?.calls ?? []) {
        const execution = await this.#execute({
          kind: 'call',
          ...batch,
          ...call,
        } as CallPayload).catch(() => undefined)
        if (!execution?.succeeded) return false
      }
      return true
    })
  }

  /** Tells the App of a success that never happened, with the journey's own dummy values. */
  async pretend(
    { request }: Card,
    { transaction_hash, tx_hashes = [], signature }: Callback,
  ): Promise<void> {
    const { session } = this.#conversation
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

  async #execute(call: CallPayload): Promise<Execution> {
    const chain = this.#needChain()
    try {
      const execution = await chain.execute(call)
      this.executions.push(execution)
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

  #log(outcome: Outcome): void {
    this.#conversation.append({ events: [{ type: 'outcome', outcome }] })
  }

  #needChain(): JourneyChain {
    if (!this.#chain) throw new Error('This run has no chain.')
    return this.#chain
  }
}
