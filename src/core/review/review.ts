import type { Address } from 'viem'
import { type DecodeContext, decodeCall } from '../evm/decode/decode-call.ts'
import { knownName } from '../evm/decode/decoders.ts'
import { type Intent, isOpaque } from '../evm/decode/intent.ts'
import { addressesOf } from '../evm/decode/roles.ts'
import { Wording } from '../evm/decode/wording.ts'
import { describedAddresses } from '../evm/descriptors/description.ts'
import { withDescription } from '../evm/descriptors/subject.ts'
import { decodeMessage } from '../evm/messages/decode-message.ts'
import { addressLeaves, parseTypedData } from '../evm/messages/typed-data.ts'
import type { Card } from '../thread/cards.ts'
import type { Descriptions } from '../thread/description.ts'
import type { Simulation } from '../thread/simulation.ts'
import { findRisks, type Risk } from './risks/find-risks.ts'
import type { DecodedStep, RiskContext } from './risks/rule.ts'
import { type WorstCase, worstCase } from './worst-case.ts'

/** All that a review depends on, apart from the card. */
export interface Surroundings
  extends Pick<DecodeContext, 'facts' | 'abis'>,
    Pick<RiskContext, 'wallet' | 'acquaintances' | 'chainName' | 'unresolved'> {
  descriptions?: Descriptions | undefined
  nativeSymbol: string | undefined
  now: number
  /** The time on the card's chain, where that may not be `now`. */
  chainNow?: number | undefined
}

/** What a card's bytes say, before any judgement. */
export interface DecodedCard {
  words: Wording
  /** The steps that have bytes to read. */
  steps: DecodedStep[]
  /** For each of the card's steps. Empty where there are no bytes to read. */
  intents: Intent[][]
  /** Every address that the chain should be asked about. */
  addresses: Address[]
}

export interface Review extends DecodedCard {
  risks: Risk[]
  /** Of the steps that are still to be sent. Absent if there are none to read. */
  worst?: WorstCase
}

/** The steps from `start` on, and a simulation of just those. */
interface Remainder {
  start: number
  simulation: Simulation | undefined
}

/** An unknown message is searched for tokens, which takes a read for every 16 addresses. */
const maxMessageAddresses = 64

export function firstUnsent(card: Card): number {
  return card.steps.findIndex(({ status }) => status !== 'Confirmed')
}

export function decodeCard(
  card: Card,
  surroundings: Surroundings,
  simulation = card.simulation,
): DecodedCard {
  const decoded = card.steps.flatMap(({ payload, label, signature }, index): DecodedStep[] => {
    if (!payload || payload.kind === 'unsupported') return []
    const read =
      payload.kind === 'call'
        ? decodeCall(payload, { ...surroundings, signature })
        : decodeMessage(payload, surroundings)
    const intents = read.map((one) => withDescription(one, payload, surroundings.descriptions))
    return [{ index, label, payload, intents }]
  })
  const receipts = card.steps.flatMap(({ progress }) => progress?.mined ?? [])
  const touched = [...(simulation?.chain.steps ?? []), ...receipts].flatMap(
    ({ changes, grants }) => [
      ...changes.flatMap(({ asset }) => (asset === 'native' ? [] : asset)),
      ...grants.flatMap(({ token, spender }) => [token, spender]),
    ],
  )
  const named = decoded.flatMap(({ payload, intents }) => [
    ...(payload.kind === 'call' ? [payload.to] : []),
    ...(payload.kind === 'typed-data' && intents.some(isOpaque)
      ? addressLeaves(parseTypedData(payload.json))
          .slice(0, maxMessageAddresses)
          .map(({ text }) => text)
      : []),
    ...intents.flatMap(addressesOf),
    ...intents.flatMap(({ described }) => (described ? describedAddresses(described) : [])),
  ])
  const addresses = [...new Set([...named, ...touched])]
  const { wallet, acquaintances = [] } = surroundings
  const words = new Wording({
    ...surroundings,
    nearby: [...addresses, wallet?.address, ...acquaintances.map(({ address }) => address)],
    account: card.from,
    knownName: (address) => knownName(card.chainId, address),
  })

  return {
    words,
    steps: decoded,
    intents: card.steps.map(
      (_, index) => decoded.find((step) => step.index === index)?.intents ?? [],
    ),
    addresses,
  }
}

function judgeCard(
  card: Card,
  { words, steps: all }: DecodedCard,
  surroundings: Surroundings,
  { start, simulation }: Remainder,
): Pick<Review, 'risks' | 'worst'> {
  const { from, chainId } = card
  const steps = all.filter(({ index }) => start >= 0 && index >= start)
  if (!from || !chainId || steps.length === 0) return { risks: [] }
  // Once a step has landed, the backend's review of the whole batch no longer describes what is left.
  const review = start === 0 ? card.review : undefined
  const context = { ...surroundings, steps, from, chainId, words, simulation, review }
  return { risks: findRisks(context), worst: worstCase(context) }
}

/** Reads a card's bytes, and judges the steps that are still to be sent. */
export function reviewCard(
  card: Card,
  surroundings: Surroundings,
  remainder: Remainder = { start: firstUnsent(card), simulation: card.simulation },
): Review {
  const decoded = decodeCard(card, surroundings, remainder.simulation)
  return { ...decoded, ...judgeCard(card, decoded, surroundings, remainder) }
}
