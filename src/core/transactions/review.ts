import type { Address } from 'viem'
import type { Card } from './cards.ts'
import { type DecodeContext, decodeCall } from './decode/decode-call.ts'
import { addressesOf, type Intent } from './decode/intent.ts'
import { Wording } from './decode/wording.ts'
import { decodeMessage } from './messages/decode-message.ts'
import { findRisks, type Risk } from './risks/find-risks.ts'
import type { DecodedStep, RiskContext } from './risks/rule.ts'
import type { Simulation } from './simulation.ts'

/** All that a review depends on, apart from the card. */
export interface Surroundings
  extends Pick<DecodeContext, 'facts' | 'abis'>,
    Pick<RiskContext, 'wallet' | 'chainName' | 'unresolved'> {
  nativeSymbol: string | undefined
  now: number
}

export interface Review {
  words: Wording
  /** For each of the card's steps. Empty where there are no bytes to read. */
  intents: Intent[][]
  /** Every address that the chain should be asked about. */
  addresses: Address[]
  risks: Risk[]
}

export function firstUnsent(card: Card): number {
  return card.steps.findIndex(({ status }) => status !== 'Confirmed')
}

/** Reads a card's bytes and judges the steps from `start` on, against a simulation of just those. */
export function reviewCard(
  card: Card,
  surroundings: Surroundings,
  { start, simulation }: { start: number; simulation: Simulation | undefined } = {
    start: firstUnsent(card),
    simulation: card.simulation,
  },
): Review {
  const words = new Wording({ ...surroundings, account: card.from })
  const decoded = card.steps.flatMap(({ payload, label, signature }, index): DecodedStep[] => {
    if (!payload || payload.kind === 'unsupported') return []
    const intents =
      payload.kind === 'call'
        ? decodeCall(payload, { ...surroundings, signature })
        : decodeMessage(payload)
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
    ...intents.flatMap(addressesOf),
  ])

  const { from, chainId } = card
  const steps = decoded.filter(({ index }) => start >= 0 && index >= start)
  // Once a step has landed, the backend's review of the whole batch no longer describes what is left.
  const review = start === 0 ? card.review : undefined
  return {
    words,
    intents: card.steps.map(
      (_, index) => decoded.find((step) => step.index === index)?.intents ?? [],
    ),
    addresses: [...new Set([...named, ...touched])],
    risks:
      from && chainId && steps.length > 0
        ? findRisks({
            ...surroundings,
            steps,
            from,
            chainId,
            words,
            simulation,
            review,
          })
        : [],
  }
}
