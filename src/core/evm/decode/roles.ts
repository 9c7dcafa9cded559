import type { Address, Hex } from 'viem'
import type { Asset, ChainSimulation } from '../../thread/chain-simulation.ts'
import type { Arrival, Besides, Fee, Intent, Leftover } from './intent.ts'

export interface Leg {
  asset: Asset
  amount: bigint
  /** The most that is paid or the least that is received, and not the amount that will move. */
  isBound?: boolean
}

/** The parts that every intent has in common, so that a rule need not know one kind from another. */
export interface Roles {
  /** What leaves the account. */
  pays: Leg[]
  /** What comes out on this chain, as far as the bytes give an amount. */
  receives: Leg[]
  besides?: Besides | undefined
  /** What stays in the `venue`. */
  strands?: Leftover[] | undefined
  /** What an approval lets its `spender` take. */
  allows?: Leg | undefined
  /** The least that a trade or a bridge gives, in base units. Absent where no price can move. */
  minimum?: bigint | undefined
  /** Who gets the payment or the output. On a chain with longer addresses it is 32 bytes. */
  recipient?: Hex | undefined
  /** True where something is given in return, so that the recipient should be the account. */
  isExchange?: boolean
  /** Whose position, debt or funds it draws on, where the call names them. */
  owner?: Address | undefined
  spender?: Address | undefined
  /** The contract that is trusted to do as the bytes say. */
  venue?: Address | undefined
  /** A chain id, or the name of a chain that has none. */
  destinationChain?: number | string | undefined
  /** What comes out on the destination chain. */
  arrives?: Arrival | undefined
  fees?: Fee[] | undefined
  deadline?: bigint | undefined
}

type Parts = Partial<Roles>

const leg = (asset: Asset | undefined, amount: bigint | 'all', isBound = false): Leg[] =>
  asset && amount !== 'all' ? [{ asset, amount, isBound }] : []

const exchange = (venue: Address | undefined, recipient: Hex, parts: Parts): Parts => ({
  venue,
  recipient,
  isExchange: true,
  ...parts,
})

function partsOf(intent: Intent): Parts {
  switch (intent.kind) {
    case 'send':
      return { pays: leg(intent.asset, intent.amount), recipient: intent.to, owner: intent.owner }
    case 'send-nft':
      return { recipient: intent.to, owner: intent.owner }
    case 'allow':
      return {
        allows: { asset: intent.token, amount: intent.amount },
        spender: intent.spender,
        owner: intent.owner,
      }
    case 'allow-nft':
    case 'allow-all':
      return { spender: intent.spender }
    case 'wrap':
      return { pays: leg('native', intent.amount), receives: leg(intent.token, intent.amount) }
    case 'unwrap':
      return { pays: leg(intent.token, intent.amount), receives: leg('native', intent.amount) }
    case 'vault': {
      const { action, vault, asset, amount, to, owner } = intent
      const legs = leg(action === 'mint' || action === 'redeem' ? vault : asset, amount)
      const side = action === 'deposit' || action === 'redeem' ? 'pays' : 'receives'
      // A vault is known by its token, so it is no stranger in between.
      return { recipient: to, owner, isExchange: true, [side]: legs }
    }
    case 'swap':
      return exchange(intent.router, intent.to, {
        pays: leg(intent.assetIn, intent.amountIn, intent.exact !== 'in'),
        receives: leg(intent.assetOut, intent.amountOut, intent.exact !== 'out'),
        minimum: intent.amountOut,
        besides: intent.besides,
        strands: intent.strands,
        fees: intent.fees,
      })
    case 'liquidity': {
      const legs = intent.legs.map((one) => ({ ...one, isBound: true }))
      const least = intent.leastIn ?? legs.map(({ amount }) => amount)
      const [minimum] = [...least].sort((a, b) => Number(a - b))
      const side = intent.action === 'add' ? 'pays' : 'receives'
      return exchange(intent.router, intent.to, { [side]: legs, minimum })
    }
    case 'lend': {
      const { action, pool, asset, amount, onBehalfOf, to = onBehalfOf } = intent
      const legs = intent.inShares ? [] : leg(asset, amount)
      return action === 'supply' || action === 'repay'
        ? exchange(pool, onBehalfOf, { pays: legs })
        : exchange(pool, to, { receives: legs, owner: onBehalfOf })
    }
    case 'stake':
      return exchange(intent.pool, intent.to, { pays: leg(intent.asset, intent.amount) })
    case 'bridge':
      return exchange(intent.router, intent.to, {
        pays: leg(intent.asset, intent.amount),
        destinationChain: intent.destinationChain,
        arrives: intent.arrives,
        minimum: intent.arrives?.amount,
        fees: intent.fees,
      })
    case 'outcome-order': {
      const isBuy = intent.side === 'buy'
      return exchange(intent.exchange, intent.to, {
        [isBuy ? 'pays' : 'receives']: leg(intent.collateral, intent.amount, !isBuy),
        minimum: isBuy ? intent.shares : intent.amount,
        fees: intent.fees,
      })
    }
    case 'refund':
      return { pays: leg(intent.asset, intent.amount, true), recipient: intent.receiver }
    case 'call':
    case 'unknown':
      return { pays: intent.value > 0n ? leg('native', intent.value) : [] }
    default:
      return {}
  }
}

export function rolesOf(intent: Intent): Roles {
  const deadline = intent.callDeadline ?? ('deadline' in intent ? intent.deadline : undefined)
  return { pays: [], receives: [], deadline, ...partsOf(intent) }
}

/** The owner of what an intent moves or allows, where that is neither the account nor its Safe. */
export function otherOwnerOf(intent: Intent, account: Address): Address | undefined {
  const { owner } = rolesOf(intent)
  return [account, intent.safe, intent.relay].includes(owner) ? undefined : owner
}

/** Whom an intent pays, or gives power over funds. Taking an approval back gives none. */
export function counterpartiesOf(intent: Intent): { address: Address; how: 'paid' | 'approved' }[] {
  const { recipient, spender, allows, fees = [] } = rolesOf(intent)
  const isRevoke = allows?.amount === 0n || (intent.kind === 'allow-all' && !intent.approved)
  const paid = [recipient, ...fees.map(({ to }) => to)]
  if ('value' in intent && intent.value > 0n) paid.push(intent.target)
  const approved = intent.kind === 'control' ? intent.party : !isRevoke && spender
  return [
    ...paid.flatMap((address) => (address ? { address, how: 'paid' as const } : [])),
    ...(approved ? [{ address: approved, how: 'approved' as const }] : []),
  ]
}

/** The tokens and amounts that an intent names on its own chain. */
export function amountsOf(intent: Intent): Leg[] {
  const { pays, receives, allows } = rolesOf(intent)
  return [...pays, ...receives, ...(allows ? [allows] : [])]
}

/** Every address that an intent names, apart from a token on another chain. */
export function addressesOf(intent: Intent): Address[] {
  const { fees = [], besides, strands = [] } = rolesOf(intent)
  const others = [...Object.values(besides ?? {}).flat(), ...strands]
  const values = [
    ...Object.values(intent),
    ...[...amountsOf(intent), ...others].map(({ asset }) => asset),
    ...fees.flatMap(({ to, asset }) => [to, asset]),
  ]
  return [...new Set(values)].filter(
    (value): value is Address => typeof value === 'string' && /^0x[0-9a-f]{40}$/i.test(value),
  )
}

/** A simulation gives a token that is the native coin under another name as the coin. */
export function asSimulated(leg: Leg, face: ChainSimulation['nativeFace']): Leg {
  return leg.asset === face?.token
    ? { ...leg, asset: 'native', amount: leg.amount * face.scale }
    : leg
}

const totalOf = (legs: Leg[], asset: Asset) =>
  legs.reduce((total, one) => (one.asset === asset ? total + one.amount : total), 0n)

/** The most that an intent draws on an allowance, as far as its bytes say. */
export function drawOn(
  allowance: { token: Address; spender: Address; safe?: Address | undefined },
  intent: Intent,
): bigint {
  if (intent.relay || intent.safe !== allowance.safe) return 0n
  const { pays, venue } = rolesOf(intent)
  const takers = [intent.kind === 'vault' ? intent.vault : venue, intent.pulledBy]
  return takers.includes(allowance.spender) ? totalOf(pays, allowance.token) : 0n
}

/** How much of a call's value these account for. A Safe pays from its own balance. */
export function nativeSpent(intents: Intent[]): bigint {
  const legs = intents.flatMap((intent) => (intent.safe ? [] : rolesOf(intent).pays))
  return totalOf(legs, 'native')
}
