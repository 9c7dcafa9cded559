import { zeroAddress } from 'viem'
import { formatAmount, shortHex } from '../../base/format.ts'
import { type Intent, isUnlimited } from '../../evm/decode/intent.ts'
import { type Leg, rolesOf } from '../../evm/decode/roles.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import { parseTypedData } from '../../evm/messages/typed-data.ts'
import { signedAmount } from '../../thread/chain-simulation.ts'
import { isFarBelow, plainSymbol } from './read-label.ts'
import {
  bytesAlone,
  type Concern,
  caution,
  eachIntent,
  type RiskContext,
  serious,
  wholeRequest,
} from './rule.ts'

const isOrder = (intent: Intent) =>
  intent.kind === 'outcome-order' || (intent.kind === 'swap' && intent.isOrder)

/** A billionth of a token, or 100 base units of one with as few decimals as USDC or WBTC. */
function isDust(amount: bigint, decimals: number | undefined): boolean {
  if (decimals === undefined || decimals < 6) return false
  return amount <= 10n ** BigInt(Math.max(decimals - 9, 2))
}

/** A minimum, in words, that is too small to protect a payment that is not as small itself. */
function dustMinimum(intent: Intent, words: Wording): string | undefined {
  const { pays, receives, arrives, minimum } = rolesOf(intent)
  const isSmall = ({ asset, amount }: Leg) => isDust(amount, words.units(asset).decimals)
  if (minimum === undefined || pays.some(isSmall)) return undefined
  if (arrives) {
    const { amount, units } = arrives
    if (!isDust(amount, units?.decimals ?? 6)) return undefined
    return `${formatAmount(amount, units?.decimals)} ${units?.symbol ?? 'base units'}`
  }
  const leg = receives.find(isSmall)
  return leg && words.amount(leg.asset, leg.amount)
}

const unitsOfMinimum = ({ intent }: { intent: Intent }, { words }: RiskContext) => {
  const { receives, arrives, minimum = 0n } = rolesOf(intent)
  const isUnknown = ({ asset, amount }: Leg) =>
    words.units(asset).decimals === undefined && isDust(amount, 18)
  return (
    minimum > 1n &&
    !arrives &&
    receives.some(isUnknown) &&
    'Whether the least that it accepts is more than next to nothing.'
  )
}

export const noMinimumOutput = eachIntent(unitsOfMinimum, ({ intent }, { words }) => {
  const { pays, receives, minimum } = rolesOf(intent)
  const noun = isOrder(intent) ? 'order' : intent.kind
  const endless = pays.find(({ amount, isBound }) => isBound && isUnlimited(amount))
  if (endless) {
    return serious(
      `This ${intent.kind === 'liquidity' ? 'deposit' : noun} pays any amount of ${words.token(endless.asset)}, however large. Others can move the price just before it and take all that you have approved.`,
    )
  }
  // A minimum of one base unit is the usual way to say none.
  if (minimum === undefined) return false
  if (minimum > 1n) {
    const dust = dustMinimum(intent, words)
    const subject = intent.kind === 'liquidity' ? 'withdrawal' : noun
    return (
      !!dust && serious(`This ${subject} accepts as little as ${dust}, which is next to nothing.`)
    )
  }
  if (intent.kind === 'liquidity') {
    return serious(
      'This withdrawal sets no minimum for a token. Others can move the price just before it and change what you get back.',
    )
  }
  const output = receives[0] ? `any amount of ${words.token(receives[0].asset)}` : 'any amount'
  const threat =
    noun === 'swap'
      ? 'Others can move the price just before it and take'
      : 'Whoever fills it can keep'
  return serious(
    `This ${noun} accepts ${output}, however small. ${threat} nearly all that you pay.`,
  )
})

/** Both ends of a bridge. One that promises next to nothing answers to `noMinimumOutput`. */
function crossingOf(intent: Intent, words: Wording) {
  const { pays, arrives } = rolesOf(intent)
  const [paid] = pays
  if (!paid || !arrives || arrives.amount <= 1n || dustMinimum(intent, words)) return undefined
  return { paid, arrives, ...words.units(paid.asset) }
}

/** A bridge's own cut is the gap between what is paid and what must arrive. */
export const lostOnTheWay = eachIntent(
  ({ intent }, { words }) => {
    const crossing = crossingOf(intent, words)
    return (
      crossing &&
      (!crossing.symbol || crossing.decimals === undefined) &&
      'Whether what arrives on the other chain is worth what you pay.'
    )
  },
  ({ intent }, { words }) => {
    const crossing = crossingOf(intent, words)
    if (!crossing) return false
    const { paid, arrives, symbol, decimals } = crossing
    const { units } = arrives
    if (!units)
      return caution('We do not know the token that arrives on the other chain. Check its address.')
    if (!symbol || decimals === undefined) return false
    const [sent, got] = [
      paid.amount * 10n ** BigInt(units.decimals),
      arrives.amount * 10n ** BigInt(decimals),
    ]
    if (plainSymbol(symbol) !== plainSymbol(units.symbol))
      return caution(`You pay in ${symbol}, and what arrives is ${units.symbol}. Check the rate.`)
    return (
      isFarBelow(got, sent) &&
      serious(
        `You pay ${words.amount(paid.asset, paid.amount)}, and as little as ${formatAmount(arrives.amount, units.decimals)} ${units.symbol} arrives.`,
      )
    )
  },
)

export const aboveFaceValue = eachIntent(
  bytesAlone,
  ({ intent }) =>
    intent.kind === 'outcome-order' &&
    intent.side === 'buy' &&
    intent.amount > intent.shares &&
    serious('This order pays more for each share than a winning share pays out.'),
)

/** Front ends take up to about 1%. */
export const highFee = eachIntent(bytesAlone, ({ intent }) => {
  const { pays, receives, fees = [] } = rolesOf(intent)
  const shares = fees.map(({ asset, amount, bps = 0n }) => {
    const whole = [...pays, ...receives].find((leg) => leg.asset === asset)?.amount
    return amount && whole ? (amount * 10_000n) / whole : bps
  })
  const bps = shares.reduce((total, share) => total + share, 0n)
  const text = `Fees can take ${formatAmount(bps, 2)}% of this.`
  return bps > 1000n ? serious(text) : bps > 300n && caution(text)
})

export const badDeadline = eachIntent(bytesAlone, ({ intent }, { words }) => {
  const expiresAt = 'expiresAt' in intent ? intent.expiresAt || undefined : undefined
  const { deadline, isExchange } = rolesOf(intent)
  const passed = [deadline, expiresAt].find((time) => time !== undefined && time < words.nowSeconds)
  if (passed !== undefined) {
    return {
      ...serious(
        `This expired on ${words.time(passed)}, so it can no longer work. Ask the App for a new one.`,
      ),
      subject: 'expired',
    }
  }
  const own = 'deadline' in intent ? intent.deadline : undefined
  if (![own, expiresAt].some((time) => time && words.isNever(time))) return false
  if (isOrder(intent))
    return caution('This order never expires. It can be filled at this price until you cancel it.')
  const isRevocation = intent.kind === 'allow' && intent.amount === 0n
  // A trade with no deadline is still held to its price.
  if (isExchange || isRevocation) return false
  // Permit2 has two clocks: one for handing in the signature, and one for the allowance that it gives.
  if (expiresAt && !words.isNever(expiresAt))
    return caution(
      `The signature never expires, but its allowance ends on ${words.time(expiresAt)}.`,
    )
  if (own && words.isNever(own))
    return serious(
      'This permit never expires. Whoever holds it can use it at any time, even years from now.',
    )
  const signature = own ? ` Only the signature does: it must be used by ${words.time(own)}.` : ''
  return serious(`The allowance never expires, so it can be spent years from now.${signature}`)
})

export const otherSignerOrChain = wholeRequest(
  ({ wallet }) =>
    !wallet && 'Whether it is for your account and chain, since no wallet is connected.',
  ({ wallet, from, chainId, chainName, steps }) => {
    const concerns: Concern[] = []
    if (wallet && wallet.address !== from) {
      concerns.push({
        ...serious(
          `This is for account ${shortHex(from, [wallet.address])}, but your wallet is on ${shortHex(wallet.address, [from])}.`,
        ),
        subject: 'signer',
      })
    }
    if (wallet && wallet.chainId !== chainId) {
      concerns.push(
        caution(
          `This is for ${chainName(chainId)}, but your wallet is on ${chainName(wallet.chainId)}. It will be asked to switch.`,
        ),
      )
    }
    for (const { payload, index: step } of steps) {
      if (payload.kind !== 'typed-data') continue
      const { chainId: signedFor, verifyingContract } = parseTypedData(payload.json).domain
      // No contract checks such a signature. Its venue does, under an id of its own choosing.
      const isOffChain = verifyingContract === zeroAddress
      if (signedFor === undefined || signedFor === chainId || isOffChain) continue
      concerns.push({
        ...serious(
          `The request names ${chainName(chainId)}, but the signature would be valid on ${chainName(Number(signedFor))}.`,
        ),
        step,
      })
    }
    return concerns
  },
)

export const tooLittleBalance = wholeRequest(
  ({ simulation }) =>
    simulation && !simulation.chain.funds && 'Whether your balance covers the value and the gas.',
  ({ steps, simulation, words }) => {
    const { funds, steps: results = [] } = simulation?.chain ?? {}
    if (!funds) return []
    // What an earlier step brings in, as unwrapping does, can pay for a later one.
    let held = funds.balance
    let lowest = held
    for (const [position, { payload }] of steps.entries()) {
      const value = payload.kind === 'call' ? payload.value : 0n
      const change = results[position]?.changes.find(({ asset }) => asset === 'native')
      if (held - value < lowest) lowest = held - value
      held += change ? signedAmount(change) : -value
    }
    if (lowest >= funds.gasCost && funds.balance > 0n) return []
    const needed = funds.balance - lowest + funds.gasCost
    return [
      serious(
        `You hold ${words.roughly('native', funds.balance)}, and this needs about ${words.roughly('native', needed)} with gas.`,
      ),
    ]
  },
)
