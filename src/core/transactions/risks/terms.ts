import { shortHex } from '../../format.ts'
import { isUnlimited } from '../decode/intent.ts'
import { parseTypedData } from '../messages/typed-data.ts'
import { signedAmount } from '../simulate/chain-simulation.ts'
import { type Concern, caution, eachIntent, type Rule, serious, unchecked } from './rule.ts'

export const noMinimumOutput = eachIntent((intent, { words }) => {
  if (intent.kind === 'liquidity' && intent.action === 'remove') {
    return (
      intent.legs.some(({ amount }) => amount <= 1n) &&
      serious(
        'This withdrawal sets no minimum for a token. Others can move the price just before it and change what you get back.',
      )
    )
  }
  if (intent.kind !== 'swap') return false
  if (intent.exact === 'out') {
    return (
      isUnlimited(intent.amountIn) &&
      serious(
        `This swap pays any amount of ${words.token(intent.assetIn)}, however large. Others can move the price just before it and take all that you have approved.`,
      )
    )
  }
  // A minimum of one base unit is the usual way to say none.
  return (
    intent.amountOut <= 1n &&
    serious(
      `This swap accepts any amount of ${words.token(intent.assetOut)}, however small. Others can move the price just before it and take nearly all that you pay.`,
    )
  )
})

export const badDeadline = eachIntent((intent, { words }) => {
  const times = [
    'deadline' in intent ? intent.deadline : undefined,
    'expiresAt' in intent ? intent.expiresAt || undefined : undefined,
  ].filter((time) => time !== undefined)
  const passed = times.find((time) => time < words.nowSeconds)
  if (passed !== undefined) {
    return {
      ...serious(
        `This expired on ${words.time(passed)}, so it can no longer work. Ask the App for a new one.`,
      ),
      subject: 'expired',
    }
  }
  const isRevocation = intent.kind === 'allow' && intent.amount === 0n
  // A trade with no deadline is still held to its price.
  const isTrade = intent.kind === 'swap' || intent.kind === 'liquidity'
  return (
    !isTrade &&
    !isRevocation &&
    times.some((time) => words.isNever(time)) &&
    serious(
      'This permit never expires. Whoever holds it can use it at any time, even years from now.',
    )
  )
})

export const otherSignerOrChain: Rule = ({ wallet, from, chainId, chainName, steps }) => {
  const concerns: Concern[] = []
  if (!wallet)
    concerns.push(
      unchecked('Whether it is for your account and chain, since no wallet is connected.'),
    )
  if (wallet && wallet.address !== from) {
    concerns.push({
      ...serious(
        `This is for account ${shortHex(from)}, but your wallet is on ${shortHex(wallet.address)}.`,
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
    const signedFor =
      payload.kind === 'typed-data' ? parseTypedData(payload.json).domain.chainId : undefined
    if (signedFor === undefined || signedFor === chainId) continue
    concerns.push({
      ...serious(
        `The request names ${chainName(chainId)}, but the signature would be valid on ${chainName(Number(signedFor))}.`,
      ),
      step,
    })
  }
  return concerns
}

export const tooLittleBalance: Rule = ({ steps, simulation, words }) => {
  if (!simulation) return []
  const { funds, steps: results } = simulation.chain
  if (!funds) return [unchecked('Whether your balance covers the value and the gas.')]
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
}
