import type { Client } from 'viem'
import { PlaygroundError, toPlaygroundError } from '../errors.ts'
import type { Conversation } from '../thread/conversation.ts'
import { batchOf, type Card } from './cards.ts'
import { changeForTheWorse } from './change-for-the-worse.ts'
import { readFacts } from './decode/contract-facts.ts'
import { amountsOf } from './decode/intent.ts'
import type { Batch } from './request.ts'
import { firstUnsent, reviewCard, type Surroundings } from './review.ts'
import { simulateOnChain } from './simulate/simulate-on-chain.ts'
import {
  type BackendSimulation,
  batchFingerprint,
  revertOf,
  type Simulation,
} from './simulation.ts'

const freshForMs = 30_000

interface Options {
  conversation: Pick<Conversation, 'append' | 'session'>
  /** Throws when there is no way to read the chain. */
  client(chainId: number): Client
  /** Read anew at each use, so that it includes the facts that were just logged. */
  surroundings(): Surroundings
}

function unavailable(error: unknown) {
  const note = toPlaygroundError(error).message
  return { verdict: 'unavailable' as const, approximate: false, steps: [], note }
}

/** Checks a card against the backend and the chain, and logs what it finds. */
export class CardChecker {
  #options: Options

  constructor(options: Options) {
    this.#options = options
  }

  /** Asks the chain about the card's contracts. With no way to read it, they stay unknown. */
  async learnFacts(card: Card, simulation = card.simulation): Promise<void> {
    const { conversation, client, surroundings } = this.#options
    const { chainId } = card
    if (!chainId) return
    const { addresses } = reviewCard(card, surroundings(), { start: -1, simulation })
    const facts = await (async () => readFacts(client(chainId), chainId, addresses))().catch(
      () => ({}),
    )
    conversation.append({ events: [{ type: 'facts', chainId, facts }] })
  }

  async simulate(card: Card): Promise<void> {
    if (!card.batch) return
    const simulation = await this.#run(card, card.batch, { needsBackend: true })
    // A revert stands until the chain itself says otherwise.
    const earlier = card.simulation?.chain
    const keepsRevert =
      earlier?.verdict === 'reverted' && simulation.chain.verdict === 'unavailable'
    this.#log(card, keepsRevert ? { ...simulation, chain: earlier } : simulation)
  }

  /**
   * Runs before the wallet opens for step `index`. It throws if what is left of the batch has become
   * worse than the card that the user reviewed, or shows a serious risk that they did not acknowledge.
   */
  async recheck(card: Card, index: number, acknowledged: ReadonlySet<string>): Promise<void> {
    const { surroundings } = this.#options
    const start = firstUnsent(card)
    const reviewed = card.simulation
    const rest = batchOf(card.steps.slice(index))
    const age = surroundings().now - (reviewed?.at ?? 0)
    // The wallet may just have switched chain, and so have made the chain readable.
    const isFresh =
      index === start && age >= 0 && age < freshForMs && reviewed?.chain.verdict === 'passed'

    let simulation = reviewed
    if (!rest) await this.learnFacts(card)
    else if (!isFresh) simulation = await this.#run(card, rest, { needsBackend: index === start })

    const { risks, words } = reviewCard(card, surroundings(), { start: index, simulation })
    const reason =
      (simulation && revertOf(simulation, index)) ??
      changeForTheWorse(reviewed?.chain, simulation?.chain, index - start, words) ??
      risks.find(({ level, id }) => level === 'serious' && !acknowledged.has(id))?.text

    if (simulation && simulation !== reviewed && (reason || index === start))
      this.#log(card, simulation)
    if (!reason) return
    throw new PlaygroundError('review-changed', 'Things have changed since you reviewed this.', {
      hint: `${reason} The wallet was not opened for it.`,
    })
  }

  async #run(
    card: Card,
    batch: Batch,
    { needsBackend }: { needsBackend: boolean },
  ): Promise<Simulation> {
    const { conversation, client, surroundings } = this.#options
    const at = surroundings().now
    const intents = reviewCard(card, surroundings(), {
      start: -1,
      simulation: undefined,
    }).intents.flat()
    const hints = {
      tokens: intents.flatMap(amountsOf).flatMap(({ asset }) => (asset === 'native' ? [] : asset)),
      allowances: intents.flatMap((intent) =>
        intent.kind === 'allow' && !intent.via ? intent : [],
      ),
      nowMs: at,
    }
    const onChain = (async () => simulateOnChain(client(batch.chainId), batch, hints))().catch(
      unavailable,
    )
    // The backend's copy of the chain may not hold the step that has just landed.
    const skipsBackend = !needsBackend && (await onChain).verdict !== 'unavailable'
    const backend: BackendSimulation = skipsBackend
      ? { verdict: 'unavailable', steps: [], note: 'It was not asked again.' }
      : await conversation.session.simulate(batch).catch(unavailable)
    const simulation = { fingerprint: batchFingerprint(batch), at, backend, chain: await onChain }
    await this.learnFacts(card, simulation)
    return simulation
  }

  #log(card: Card, simulation: Simulation): void {
    this.#options.conversation.append({
      events: [{ type: 'simulation', cardKey: card.key, simulation }],
    })
  }
}
