import type { Client } from 'viem'
import { PlaygroundError, toPlaygroundError } from '../errors.ts'
import type { Conversation } from '../thread/conversation.ts'
import { batchOf, type Card } from './cards.ts'
import { readFacts } from './decode/contract-facts.ts'
import { amountsOf } from './decode/intent.ts'
import type { Wording } from './decode/wording.ts'
import type { Batch } from './request.ts'
import { firstUnsent, reviewCard, type Surroundings } from './review.ts'
import { type ChainSimulation, netChanges, signedAmount } from './simulate/chain-simulation.ts'
import { simulateOnChain } from './simulate/simulate-on-chain.ts'
import {
  type BackendSimulation,
  batchFingerprint,
  revertOf,
  type Simulation,
} from './simulation.ts'

const freshForMs = 30_000
/** A busy pool moves a little in every block. A result counts as worse past one part in this many. */
const driftAllowance = 1000n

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

function worsening(
  before: ChainSimulation['steps'],
  after: ChainSimulation['steps'],
  words: Wording,
) {
  const totals = (steps: typeof before) =>
    new Map(netChanges(steps).map((change) => [`${change.asset} ${change.tokenId}`, change]))
  const [expected, found] = [totals(before), totals(after)]
  for (const [key, { asset }] of [...expected, ...found]) {
    const [was = 0n, now = 0n] = [expected, found].map((changes) => {
      const change = changes.get(key)
      return change ? signedAmount(change) : 0n
    })
    if ((was - now) * driftAllowance <= (was < 0n ? -was : was)) continue
    return now < 0n
      ? `You would now pay ${words.roughly(asset, -now)}, which is more than you reviewed.`
      : `You would now get ${words.roughly(asset, now)} in place of ${words.roughly(asset, was)}.`
  }
  return undefined
}

function newGrant(
  before: ChainSimulation['steps'],
  after: ChainSimulation['steps'],
  words: Wording,
) {
  const reviewed = before.flatMap(({ grants }) => grants)
  const added = after
    .flatMap(({ grants }) => grants)
    .find(
      ({ token, spender }) =>
        !reviewed.some((old) => old.token === token && old.spender === spender),
    )
  return (
    added &&
    `It would now also let ${words.party(added.spender)} take your ${words.token(added.token)}.`
  )
}

/** How a second run of the steps is worse than the first, which began `landed` steps earlier. */
function changeForTheWorse(
  before: ChainSimulation | undefined,
  after: ChainSimulation | undefined,
  landed: number,
  words: Wording,
) {
  if (before?.verdict !== 'passed') return undefined
  if (after?.verdict !== 'passed') return 'It could not be simulated on the chain again.'
  return (
    worsening(before.steps.slice(landed), after.steps, words) ??
    newGrant(before.steps, after.steps, words)
  )
}

/** Checks a card against the backend and the chain, and logs what it finds. */
export class Inspector {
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
