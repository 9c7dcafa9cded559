import type { Address, Client } from 'viem'
import { PlaygroundError, toPlaygroundError } from '../base/errors.ts'
import { readFacts } from '../evm/decode/contract-facts.ts'
import { amountsOf } from '../evm/decode/roles.ts'
import { type DescriptorSources, lookUpDescriptions } from '../evm/descriptors/look-up.ts'
import { undescribed } from '../evm/descriptors/subject.ts'
import type { Hints } from '../evm/simulate/dry-run.ts'
import { patient } from '../evm/simulate/patient-client.ts'
import { simulateOnChain } from '../evm/simulate/simulate-on-chain.ts'
import { batchOf, type Card } from '../thread/cards.ts'
import type { Conversation } from '../thread/conversation.ts'
import type { Batch } from '../thread/request.ts'
import {
  type BackendSimulation,
  batchFingerprint,
  isConfirmed,
  revertOf,
  type Simulation,
  unaskedBackend,
  withoutFirst,
} from '../thread/simulation.ts'
import { changeForTheWorse } from './change-for-the-worse.ts'
import { decodeCard, firstUnsent, reviewCard, type Surroundings } from './review.ts'

const freshForMs = 30_000

interface Options {
  conversation: Pick<Conversation, 'append'> & {
    session: Pick<Conversation['session'], 'simulate'>
  }
  /** Throws when there is no way to read the chain. */
  client(chainId: number): Client
  /** Another RPC that the user has agreed to, for when the first cannot simulate exactly. */
  spareClient?(chainId: number): Client | undefined
  /** Where to look up what no decoder reads. */
  descriptors?(): DescriptorSources
  /** Read anew at each use, so that it includes the facts that were just logged. */
  surroundings(): Surroundings
  /** Brings the surroundings' `chainNow` up to date. It never rejects. */
  readClock?(chainId: number): Promise<void>
}

function unavailable(error: unknown) {
  const note = toPlaygroundError(error).message
  return { verdict: 'unavailable' as const, approximate: false, steps: [], note }
}

/** The reads under way for each thread, so that cards which name one contract ask about it once. */
const readsUnderWay = new WeakMap<object, Map<string, Promise<void>>>()

/** Checks a card against the backend and the chain, and logs what it finds. */
export class CardChecker {
  #options: Options

  constructor(options: Options) {
    this.#options = options
  }

  /** Asks ERC-7730 descriptors about what no decoder reads. A failure leaves the card as it is. */
  async learnDescriptions(card: Card): Promise<void> {
    const { conversation, descriptors, surroundings } = this.#options
    if (!descriptors) return
    const subjects = undescribed(decodeCard(card, surroundings()).steps)
    const events = await lookUpDescriptions(subjects, descriptors())
    if (events.length > 0) conversation.append({ events })
  }

  /** Asks the chain about the card's contracts that are not yet known. A failed read leaves them so. */
  async learnFacts(card: Card, simulation = card.simulation): Promise<void> {
    const around = this.#options.surroundings()
    const { addresses } = decodeCard(card, around, simulation)
    await this.#read(
      card,
      addresses.filter((address) => !around.facts[address]),
    )
  }

  async simulate(card: Card): Promise<Simulation | undefined> {
    if (!card.batch) return undefined
    const around = this.#options.surroundings()
    // A contract stays what it is, but an address with no code may have been given some since.
    const unsettled = decodeCard(card, around).addresses.filter(
      (address) => around.facts[address]?.code !== 'contract',
    )
    const [simulation] = await Promise.all([
      this.#runInOrder(card, card.batch),
      this.#read(card, unsettled),
    ])
    // A revert stands until the chain itself says otherwise.
    const earlier = card.simulation?.chain
    const keepsRevert =
      earlier?.verdict === 'reverted' && simulation.chain.verdict === 'unavailable'
    const result = keepsRevert ? { ...simulation, chain: earlier } : simulation
    this.#log(card, result)
    return result
  }

  /**
   * Runs before the wallet opens for step `index`. It throws if what is left of the batch has become
   * worse than the card that the user reviewed, or shows a serious risk that they did not acknowledge.
   * `notBefore` is the block in which the step before it landed.
   */
  async recheck(
    card: Card,
    index: number,
    acknowledged: ReadonlySet<string>,
    notBefore?: number,
  ): Promise<void> {
    const { surroundings } = this.#options
    const start = firstUnsent(card)
    const reviewed = card.simulation
    const rest = batchOf(card.steps.slice(index))
    const age = surroundings().now - (reviewed?.at ?? 0)
    // The wallet may just have switched chain, and so have made the chain readable.
    const isFresh =
      index === start &&
      age >= 0 &&
      age < freshForMs &&
      reviewed?.chain.verdict === 'passed' &&
      !reviewed.after

    let simulation = reviewed
    if (!rest || isFresh) await this.learnFacts(card)
    else simulation = await this.#run(card, rest, { needsBackend: index === start, notBefore })

    if (reviewed?.chain.verdict === 'passed' && simulation?.chain.steps.length === 0) {
      throw new PlaygroundError(
        'chain',
        'The chain could not be read, so the next step was not checked.',
        {
          hint: 'The wallet was not opened for it. Try again in a moment.',
          detail: simulation.chain.note,
        },
      )
    }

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

  /** A swap fails while its approval is still open, so it is tried behind the fewest requests that let it pass. */
  async #runInOrder(card: Card, batch: Batch): Promise<Simulation> {
    const alone = await this.#run(card, batch, { needsBackend: true })
    const { ahead = [] } = card
    for (let count = 1; revertOf(alone) && count <= ahead.length; count++) {
      const earlier = ahead.slice(-count)
      const first = earlier.flatMap(({ calls }) => calls)
      const whole = { ...batch, calls: [...first, ...batch.calls] }
      const behind = await this.#run(card, whole, { needsBackend: true })
      if (isConfirmed(behind) && !revertOf(behind)) {
        const after = earlier.map(({ key }) => key)
        return { ...alone, ...withoutFirst(behind, first.length), after }
      }
    }
    return alone
  }

  async #run(
    card: Card,
    batch: Batch,
    { needsBackend, notBefore }: { needsBackend: boolean; notBefore?: number | undefined },
  ): Promise<Simulation> {
    const { conversation, surroundings, readClock } = this.#options
    if (readClock) await readClock(batch.chainId)
    const at = surroundings().now
    const intents = decodeCard(card, surroundings()).intents.flat()
    const lastMined = card.steps.findLast(({ progress }) => progress?.mined)?.progress?.mined
    const hints = {
      tokens: intents.flatMap(amountsOf).flatMap(({ asset }) => (asset === 'native' ? [] : asset)),
      allowances: intents.flatMap((intent) =>
        intent.kind === 'allow' && !intent.via ? intent : [],
      ),
      nowMs: surroundings().chainNow ?? at,
      notBefore: notBefore ?? lastMined?.block,
      // Between steps, pricing all that is left would make the requests grow with the square of the batch.
      pricedSteps: needsBackend ? undefined : 1,
    }
    const onChain = this.#onChain(card, batch, hints).catch(unavailable)
    // The backend's copy of the chain may not hold the step that has just landed.
    const skipsBackend =
      !needsBackend &&
      (card.simulation?.chain.verdict === 'passed' || (await onChain).verdict !== 'unavailable')
    const backend: BackendSimulation = skipsBackend
      ? unaskedBackend
      : await conversation.session.simulate(batch).catch(unavailable)
    const simulation = { fingerprint: batchFingerprint(batch), at, backend, chain: await onChain }
    await this.learnFacts(card, simulation)
    return simulation
  }

  async #onChain({ simulation }: Card, batch: Batch, hints: Hints) {
    const { client, spareClient } = this.#options
    const first = await simulateOnChain(patient(client(batch.chainId)), batch, hints)
    const spare = first.approximate && spareClient?.(batch.chainId)
    if (!spare) return first
    const second = await simulateOnChain(patient(spare), batch, hints)
    // Held against an exact run, an approximate one would seem to have lost the tokens it cannot see.
    if (simulation?.chain.verdict === 'passed' && !simulation.chain.approximate) return second
    return second.approximate || second.verdict === 'unavailable' ? first : second
  }

  async #read({ chainId }: Card, addresses: Address[]): Promise<void> {
    if (!chainId) return
    const { conversation, client } = this.#options
    const underWay = readsUnderWay.get(conversation) ?? new Map<string, Promise<void>>()
    readsUnderWay.set(conversation, underWay)
    const keyOf = (address: Address) => `${chainId} ${address}`
    const unasked = addresses.filter((address) => !underWay.has(keyOf(address)))
    if (unasked.length > 0) {
      const read = (async () => readFacts(patient(client(chainId)), unasked))()
        .catch(() => ({}))
        .then((facts) => {
          for (const address of unasked) underWay.delete(keyOf(address))
          conversation.append({ events: [{ type: 'facts', chainId, facts }] })
        })
      for (const address of unasked) underWay.set(keyOf(address), read)
    }
    await Promise.all(addresses.map((address) => underWay.get(keyOf(address))))
  }

  #log(card: Card, simulation: Simulation): void {
    this.#options.conversation.append({
      events: [{ type: 'simulation', cardKey: card.key, simulation }],
    })
  }
}
