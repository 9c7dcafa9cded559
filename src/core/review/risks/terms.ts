import { zeroAddress } from 'viem'
import { formatAmount, shortHex } from '../../base/format.ts'
import { isOrder } from '../../evm/decode/intent.ts'
import { rolesOf } from '../../evm/decode/roles.ts'
import { parseTypedData } from '../../evm/messages/typed-data.ts'
import { signedAmount } from '../../thread/chain-simulation.ts'
import { byShare } from './loss.ts'
import { bytesAlone, type Concern, caution, eachIntent, serious, wholeRequest } from './rule.ts'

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
  return byShare(bps, `Fees can take ${formatAmount(bps, 2)}% of this.`)
})

export const badDeadline = eachIntent(bytesAlone, ({ intent }, { words }) => {
  const expiresAt = 'expiresAt' in intent ? intent.expiresAt || undefined : undefined
  const { deadline, isExchange } = rolesOf(intent)
  const passed = [deadline, expiresAt].find(
    (time) => time !== undefined && words.secondsUntil(time) < 0n,
  )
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
