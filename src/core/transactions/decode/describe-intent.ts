import { type Address, zeroAddress } from 'viem'
import { formatAmount } from '../../format.ts'
import { visibleText } from '../messages/message-text.ts'
import {
  drawOn,
  type Intent,
  type IntentOf,
  isApproval,
  isUnlimited,
  isWellAbove,
} from './intent.ts'
import type { Wording } from './wording.ts'

export type Detail = { name: string } & ({ address: Address } | { text: string })

function allowSentence(intent: IntentOf<'allow'>, words: Wording): string {
  const { token, amount, expiresAt, adds } = intent
  const spender = words.party(intent.spender)
  if (amount === 0n && !adds) return `Stop ${spender} from spending your ${words.token(token)}`
  const what = isUnlimited(amount)
    ? `all your ${words.token(token)}`
    : `${adds ? 'a further ' : ''}${words.amount(token, amount)}`
  const allows = `Allow ${spender} to spend ${what}`
  const { via, deadline } = intent
  if (via === 'permit' && deadline !== undefined && !words.isNever(deadline))
    return `${allows}, if it claims that by ${words.time(deadline)}`
  // Permit2 reads an expiry of zero as the block in which the approval lands.
  if (!expiresAt) return allows
  return `${allows}, ${words.isNever(expiresAt) ? 'forever' : `until ${words.time(expiresAt)}`}`
}

function swapSentence(
  { assetIn, assetOut, amountIn, amountOut, exact }: IntentOf<'swap'>,
  words: Wording,
): string {
  if (exact === 'out')
    return `Swap up to ${words.amount(assetIn, amountIn)} for ${words.amount(assetOut, amountOut)}`
  const output =
    amountOut === 0n
      ? `any amount of ${words.token(assetOut)}`
      : `at least ${words.roughly(assetOut, amountOut)}`
  return `Swap ${words.amount(assetIn, amountIn)} for ${output}`
}

function vaultSentence(
  { action, vault, asset, amount }: IntentOf<'vault'>,
  words: Wording,
): string {
  const assets = asset ? words.amount(asset, amount) : `${formatAmount(amount)} base units`
  return {
    deposit: `Deposit ${assets} into ${words.party(vault)}`,
    withdraw: `Withdraw ${assets} from ${words.party(vault)}`,
    mint: `Buy ${words.amount(vault, amount)} of vault shares`,
    redeem: `Redeem ${words.amount(vault, amount)} of vault shares`,
  }[action]
}

function actionSentence(intent: Intent, words: Wording): string {
  const paidTo = (to: Address) => (to === words.account ? '' : `, paid to ${words.party(to)}`)
  const from = (owner?: Address) =>
    owner && owner !== words.account ? ` from ${words.party(owner)}` : ''
  const through = (router: Address) =>
    words.isStranger(router) ? ` through ${words.party(router)}` : ''
  const withValue = (value: bigint) =>
    value > 0n ? `, sending ${words.amount('native', value)}` : ''
  switch (intent.kind) {
    case 'send':
      return `Send ${words.amount(intent.asset, intent.amount)}${from(intent.owner)} to ${words.party(intent.to)}`
    case 'send-nft': {
      const items = intent.items.map(
        ({ id, amount }) => `${amount === undefined ? '' : `${amount} × `}#${id}`,
      )
      return `Send ${items.join(', ')} of ${words.token(intent.token)}${from(intent.owner)} to ${words.party(intent.to)}`
    }
    case 'allow':
      return allowSentence(intent, words)
    case 'allow-nft':
      return intent.spender === zeroAddress
        ? `Clear the approval on #${intent.id} of ${words.token(intent.token)}`
        : `Allow ${words.party(intent.spender)} to take #${intent.id} of ${words.token(intent.token)}`
    case 'allow-all':
      return intent.approved
        ? `Allow ${words.party(intent.spender)} to take every item of ${words.token(intent.token)} that you own`
        : `Stop ${words.party(intent.spender)} from taking your items of ${words.token(intent.token)}`
    case 'wrap':
      return `Wrap ${words.amount('native', intent.amount)} into ${words.token(intent.token)}`
    case 'unwrap':
      return `Unwrap ${words.amount(intent.token, intent.amount)}`
    case 'vault':
      return vaultSentence(intent, words) + paidTo(intent.to)
    case 'swap':
      return swapSentence(intent, words) + through(intent.router) + paidTo(intent.to)
    case 'liquidity': {
      const legs = intent.legs.map(({ asset, amount }) => words.amount(asset, amount)).join(' and ')
      const action =
        intent.action === 'add'
          ? `Add up to ${legs} to a pool`
          : `Take at least ${legs} out of a pool`
      return action + through(intent.router) + paidTo(intent.to)
    }
    case 'call':
      return `Call ${intent.name} on ${words.party(intent.target)}${withValue(intent.value)}`
    case 'unknown':
      return `Make a call to ${words.party(intent.target)} that cannot be decoded${withValue(intent.value)}`
    case 'sign':
      return `Sign ${intent.subject}`
  }
}

/** One intent as a sentence, such as "Allow Uniswap V2 Router to spend 100 USDC". */
export function describeIntent(intent: Intent, words: Wording): string {
  const sentence = actionSentence(intent, words)
  // A permit carries its owner's signature, so it is the same whoever hands it in.
  const isPermit = isApproval(intent) && 'deadline' in intent
  if (!intent.relay || isPermit) return sentence
  const own = sentence.replace(/\byour (?!account)/, 'its ').replace('that you own', 'that it owns')
  return `Have ${words.party(intent.relay)} ${own.charAt(0).toLowerCase()}${own.slice(1)}`
}

/** The addresses and times behind a sentence, so that each can be checked in full. */
export function detailsOf(intent: Intent, words: Wording, target: Address | undefined): Detail[] {
  const details: Detail[] = []
  const add = (name: string, address: Address | 'native' | undefined) => {
    if (address && address !== 'native' && address !== target) details.push({ name, address })
  }
  if ('token' in intent) add('Token', intent.token)
  if ('asset' in intent) add('Token', intent.asset)
  if ('target' in intent) add('Contract', intent.target)
  if (intent.kind === 'swap') {
    add('Pays with', intent.assetIn)
    add('Buys', intent.assetOut)
  }
  if (intent.kind === 'liquidity') for (const { asset } of intent.legs) add('Token', asset)
  if ('spender' in intent) details.push({ name: 'Spender', address: intent.spender })
  if ('to' in intent) add('Recipient', intent.to)
  if ('deadline' in intent && intent.deadline !== undefined) {
    details.push({
      name: isApproval(intent) ? 'Signature expires' : 'Expires',
      text: words.time(intent.deadline),
    })
  }
  if (intent.kind === 'call') {
    for (const { name, type, value } of intent.args) {
      const label = `${name} (${type})`
      details.push(
        type === 'address'
          ? { name: label, address: value as Address }
          : { name: label, text: visibleText(value) },
      )
    }
  }
  return details
}

/** A request in one line. An approval that only serves the main action is left to its own step. */
export function headlineOf(intents: Intent[], words: Wording): string | undefined {
  const servesAnAction = (intent: Intent) => {
    if (intent.kind !== 'allow' || intent.relay || isUnlimited(intent.amount)) return false
    const drawn = intents.reduce((total, action) => total + drawOn(intent, action), 0n)
    return drawn > 0n && !isWellAbove(intent.amount, drawn)
  }
  const [first, ...others] = intents.filter((intent) => !servesAnAction(intent))
  if (!first) return undefined
  const more =
    others.length === 0
      ? ''
      : `, and ${others.length} more ${others.length === 1 ? 'action' : 'actions'}`
  return describeIntent(first, words) + more
}
