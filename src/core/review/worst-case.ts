import type { Address } from 'viem'
import { sum } from '../base/sum.ts'
import { type Arrival, type Intent, isOpaque, type Leftover } from '../evm/decode/intent.ts'
import { asSimulated, type Leg, rolesOf } from '../evm/decode/roles.ts'
import { type Asset, type Grant, signedAmount } from '../thread/chain-simulation.ts'
import { allowancesLeft } from './risks/approvals.ts'
import type { DecodedStep, RiskContext } from './risks/rule.ts'

/** What becomes of the account's balance of one asset. What is paid is below zero. */
export interface Outcome {
  asset: Asset
  /** Absent where the bytes set no limit that we can read. */
  worst: bigint | undefined
  /** Absent unless the chain simulated it. */
  expected: bigint | undefined
}

export interface StepAtWorst extends Pick<DecodedStep, 'index' | 'intents'> {
  /** By the limits of the parts that can be read. */
  outcomes: Outcome[]
  /** Those that a price decides. */
  priced: { asset: Asset; worst: bigint; expected: bigint }[]
  /** What stays in a router, which hands it to whoever asks. */
  stranded: (Leftover & { router: Address })[]
  /** The least that a bridge delivers, where its bytes say. */
  arrivals: { chain: number | string; least: Arrival | undefined }[]
  /** Why the step as a whole has no known worst case. */
  unknown: 'unread' | 'relayed' | 'safe' | 'unsimulated' | undefined
}

/** The worst that the signed bytes allow, if each contract does what its function says. Gas is left out. */
export interface WorstCase {
  steps: StepAtWorst[]
  /** Over the whole request. None has a worst if a step's is unknown. */
  outcomes: Outcome[]
  /** What others can still take afterwards. */
  allowances: Grant[]
}

const assetsOf = (items: { asset: Asset }[]) => [...new Set(items.map(({ asset }) => asset))]

/** The most that an intent takes, below zero, and the least that it gives the account. */
function limitsOf(intent: Intent, account: Address): Leg[] {
  const {
    pays,
    receives,
    besides,
    recipient = account,
    owner = account,
    ...roles
  } = rolesOf(intent)
  const isTransfer = !roles.isExchange && intent.kind === 'send'
  const isOthers = intent.relay || (isTransfer && (owner !== account || recipient === account))
  const paid = isOthers ? [] : [...pays, ...(besides?.pays ?? [])]
  return [
    ...paid.map((leg) => ({ ...leg, amount: -leg.amount })),
    ...(recipient === account ? receives : []),
    ...(intent.relay ? [] : (besides?.receives ?? [])),
  ]
}

/** A vault or a pool sets the rate of its shares when the call is mined, and the call names none. */
const hasOpenRate = (intent: Intent) =>
  intent.kind === 'vault' || (intent.kind === 'liquidity' && intent.action === 'add')

function whyUnknown({ intents, payload }: DecodedStep, account: Address, hasRun: boolean) {
  // Plain text moves nothing by itself.
  if (payload.kind !== 'personal' && intents.some(isOpaque)) return 'unread'
  if (intents.some(({ relay }) => relay)) return 'relayed'
  if (intents.some(({ safe = account }) => safe !== account)) return 'safe'
  // The bytes of these give one side only.
  const isOneSided = intents.some(({ kind }) => /^(vault|liquidity|lend)$/.test(kind))
  return isOneSided && !hasRun ? 'unsimulated' : undefined
}

function stepAtWorst(
  step: DecodedStep,
  position: number,
  { from, simulation, steps }: RiskContext,
): StepAtWorst {
  const { index, intents } = step
  const chain = simulation?.chain
  const hasRun = chain?.verdict === 'passed' && chain.steps.length === steps.length
  const changes = hasRun
    ? chain.steps[position]?.changes.filter(({ tokenId }) => tokenId === undefined)
    : undefined

  const own = intents.filter(({ safe = from }) => safe === from)
  const legsOf = (some: Intent[]) =>
    some.flatMap((one) => limitsOf(one, from)).map((leg) => asSimulated(leg, chain?.nativeFace))
  const legs = legsOf(own)
  const traded = legsOf(
    own.filter((intent) => rolesOf(intent).minimum !== undefined && !hasOpenRate(intent)),
  )

  const limits = assetsOf([...legs, ...(changes ?? [])]).map((asset) => {
    const named = legs.filter((leg) => leg.asset === asset).map(({ amount }) => amount)
    const expected = changes && sum(changes.filter((one) => one.asset === asset).map(signedAmount))
    if (named.length === 0)
      return { asset, expected, worst: own.some(hasOpenRate) ? undefined : expected }
    // A contract that does worse than its call says is believed.
    const stated = sum(named)
    return {
      asset,
      expected,
      worst: expected !== undefined && expected < stated ? expected : stated,
    }
  })

  return {
    index,
    intents,
    unknown: whyUnknown(step, from, hasRun),
    outcomes: limits,
    priced: limits.flatMap(({ asset, worst, expected }) => {
      const isPriced = traded.some((leg) => leg.asset === asset && (leg.isBound || expected))
      return isPriced && worst !== undefined && expected !== undefined
        ? { asset, worst, expected }
        : []
    }),
    stranded: intents.map(rolesOf).flatMap(({ strands = [], venue: router }) => {
      return router ? strands.map((leftover) => ({ ...leftover, router })) : []
    }),
    arrivals: intents.map(rolesOf).flatMap(({ destinationChain: chain, arrives: least }) => {
      return chain === undefined ? [] : { chain, least }
    }),
  }
}

function workOut(context: RiskContext): WorstCase {
  const steps = context.steps.map((step, position) => stepAtWorst(step, position, context))
  const isKnown = steps.every(({ unknown }) => !unknown)
  const all = steps.flatMap(({ outcomes }) => outcomes)
  const outcomes = assetsOf(all).map((asset) => {
    const total = (side: 'worst' | 'expected') => {
      const amounts = all.filter((one) => one.asset === asset).map((one) => one[side])
      return amounts.every((amount) => amount !== undefined) ? sum(amounts) : undefined
    }
    return { asset, worst: isKnown ? total('worst') : undefined, expected: total('expected') }
  })
  return { steps, outcomes, allowances: allowancesLeft(context) }
}

/** A review asks twice: for its risk rule, and for the card. */
const byContext = new WeakMap<RiskContext, WorstCase>()

export function worstCase(context: RiskContext): WorstCase {
  const worst = byContext.get(context) ?? workOut(context)
  byContext.set(context, worst)
  return worst
}
