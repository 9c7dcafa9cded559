import { type Address, isAddress, zeroAddress } from 'viem'
import { formatAmount, shorten } from '../../base/format.ts'
import { visibleText } from '../../base/message-text.ts'
import { describedDetails, describedSentence } from '../descriptors/description.ts'
import { type Fee, type Intent, type IntentOf, isApproval, isUnlimited } from './intent.ts'
import { rolesOf } from './roles.ts'
import type { Wording } from './wording.ts'

export type Detail = { name: string } & ({ address: Address } | { text: string })

function allowSentence(intent: IntentOf<'allow'>, words: Wording): string {
  const { token, amount, expiresAt, adds, owner } = intent
  const spender = words.party(intent.spender)
  const ofOther = owner && owner !== words.account ? ` of ${words.party(owner)}` : ''
  const holding = `${ofOther ? 'the' : 'your'} ${words.token(token)}${ofOther}`
  if (amount === 0n && !adds) return `Stop ${spender} from spending ${holding}`
  const what = isUnlimited(amount)
    ? `all ${holding}`
    : `${adds ? 'a further ' : ''}${words.amount(token, amount)}${ofOther}`
  const allows = `Allow ${spender} to spend ${what}`
  const { via, deadline } = intent
  if (via === 'permit' && deadline !== undefined && !words.isNever(deadline))
    return `${allows}, if it claims that by ${words.time(deadline)}`
  // Permit2 reads an expiry of zero as the block in which the approval lands.
  if (!expiresAt) return allows
  return `${allows}, ${words.isNever(expiresAt) ? 'forever' : `until ${words.time(expiresAt)}`}`
}

function swapSentence(
  { assetIn, assetOut, amountIn, amountOut, exact, isOrder }: IntentOf<'swap'>,
  words: Wording,
): string {
  if (exact === 'out' && isOrder)
    return `Buy ${words.amount(assetOut, amountOut)} for at most ${words.amount(assetIn, amountIn)}`
  if (exact === 'out')
    return `Swap up to ${words.amount(assetIn, amountIn)} for ${words.amount(assetOut, amountOut)}`
  const output =
    amountOut === 0n
      ? `any amount of ${words.token(assetOut)}`
      : `at least ${words.roughly(assetOut, amountOut)}`
  return `${isOrder ? 'Sell' : 'Swap'} ${words.amount(assetIn, amountIn)} for ${output}`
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

function lendSentence(intent: IntentOf<'lend'>, words: Wording, account: Address | undefined) {
  const { action, asset, amount, onBehalfOf, inShares, isCollateral } = intent
  const pool = words.party(intent.pool)
  const what =
    amount === 'all'
      ? `all the ${words.token(asset)}${action === 'repay' ? ' owed' : ''}`
      : inShares
        ? `${formatAmount(amount)} shares of ${words.token(asset)}`
        : words.amount(asset, amount)
  const other = onBehalfOf === account ? undefined : words.party(onBehalfOf)
  const behalf = other ? `, on behalf of ${other}` : ''
  return {
    supply: `Supply ${what} to ${pool}${isCollateral ? ' as collateral' : ''}${behalf}`,
    withdraw: `Withdraw ${what}${isCollateral ? ' of collateral' : ''} from ${pool}${behalf}`,
    borrow: `Borrow ${what} from ${pool}, which creates debt${other ? ` for ${other}` : ''}`,
    repay: `Repay ${what} to ${pool}${behalf}`,
  }[action]
}

function arrivalOf({ arrives }: IntentOf<'bridge'>, words: Wording): string | undefined {
  if (!arrives) return undefined
  const { amount, token, units } = arrives
  const unit = units?.symbol ?? `base units${token ? ` of token ${words.short(token)}` : ''}`
  return `${formatAmount(amount, units?.decimals)} ${unit}`
}

function outcomeSentence(intent: IntentOf<'outcome-order'>, words: Wording): string {
  const { side, collateral, amount } = intent
  const decimals = collateral && words.units(collateral).decimals
  const shares = `${formatAmount(intent.shares, decimals)} ${decimals === undefined ? 'base units of ' : ''}outcome shares`
  const price = collateral ? words.amount(collateral, amount) : `${formatAmount(amount)} base units`
  const proxy = intent.proxy ? `, with your wallet there, ${words.short(intent.proxy)}` : ''
  const where = `on ${words.party(intent.exchange)}${proxy}`
  return side === 'buy'
    ? `Buy at least ${shares} for ${price} ${where}`
    : `Sell ${shares} for at least ${price} ${where}`
}

function feeAmount({ asset, amount, bps = 0n }: Fee, words: Wording): string {
  if (amount === undefined) return `${formatAmount(bps, 2)}%`
  return asset ? words.amount(asset, amount) : `${formatAmount(amount)} base units`
}

function actionSentence(intent: Intent, words: Wording): string {
  const account = intent.safe ?? words.account
  const paidTo = (to: Address) => (to === account ? '' : `, paid to ${words.party(to)}`)
  const from = (owner?: Address) =>
    owner && owner !== account ? ` from ${words.party(owner)}` : ''
  const onBehalfOf = (owner?: Address) =>
    owner && owner !== account ? `, on behalf of ${words.party(owner)}` : ''
  const through = (router: Address | undefined) =>
    router && words.isStranger(router) ? ` through ${words.party(router)}` : ''
  const withValue = (value: bigint) =>
    value > 0n ? `, sending ${words.amount('native', value)}` : ''
  if (intent.described) {
    const said = describedSentence(intent.described, words)
    return 'value' in intent
      ? `${said}, on ${words.party(intent.target)}${withValue(intent.value)}`
      : `Sign: ${said}`
  }
  switch (intent.kind) {
    case 'send': {
      const note = intent.note ? `, with the note “${shorten(intent.note, 60)}”` : ''
      return `Send ${words.amount(intent.asset, intent.amount)}${from(intent.owner)} to ${words.party(intent.to)}${note}`
    }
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
      return vaultSentence(intent, words) + onBehalfOf(intent.owner) + paidTo(intent.to)
    case 'swap':
      return (
        swapSentence(intent, words) +
        (intent.inParts ? ' (or a part, at that price)' : '') +
        through(intent.router) +
        paidTo(intent.to)
      )
    case 'liquidity': {
      const legs = intent.legs.map(({ asset, amount }) => words.amount(asset, amount)).join(' and ')
      const action =
        intent.action === 'add'
          ? `Add up to ${legs} to a pool`
          : `Take at least ${legs} out of a pool`
      return action + through(intent.router) + paidTo(intent.to)
    }
    case 'lend':
      return lendSentence(intent, words, account) + (intent.to ? paidTo(intent.to) : '')
    case 'stake':
      return `Stake ${words.amount(intent.asset, intent.amount)} with ${words.party(intent.pool)}${paidTo(intent.to)}`
    case 'bridge': {
      const arrival = arrivalOf(intent, words)
      // What an address is on this chain says nothing of what it is on the other.
      const recipient = intent.to === words.account ? 'your account' : words.short(intent.to)
      return `Bridge ${words.amount(intent.asset, intent.amount)} to ${words.chain(intent.destinationChain)} through ${words.party(intent.router)}, where ${recipient} receives ${arrival ? `at least ${arrival}` : 'it'}`
    }
    case 'outcome-order':
      return outcomeSentence(intent, words) + paidTo(intent.to)
    case 'log-in':
      return `Log in to ${intent.service}${intent.account === account ? '' : ` as ${words.party(intent.account)}`}`
    case 'refund':
      return `Pay up to ${words.amount(intent.asset, intent.amount)} to ${intent.receiver ? words.party(intent.receiver) : 'whoever submits this'} as a gas refund`
    case 'delegatecall':
      return `Run the code of ${words.party(intent.target)} as its own (a delegatecall)`
    case 'control':
      return intent.party ? `${intent.change} ${words.party(intent.party)}` : intent.change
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
  const fees = (rolesOf(intent).fees ?? []).map(
    (fee) =>
      `, with a fee of ${fee.isCap ? 'up to ' : ''}${feeAmount(fee, words)}${fee.to ? ` to ${words.party(fee.to)}` : ''}`,
  )
  const sentence = actionSentence(intent, words) + fees.join('')
  const actor = intent.relay
    ? words.party(intent.relay)
    : intent.safe && `Safe ${words.short(intent.safe)}`
  // A permit carries its owner's signature, so it is the same whoever hands it in.
  const isPermit = isApproval(intent) && 'deadline' in intent
  if (!actor || isPermit) return sentence
  const own = sentence.replace(/\byour (?!account)/, 'its ').replace('that you own', 'that it owns')
  return `Have ${actor} ${own.charAt(0).toLowerCase()}${own.slice(1)}`
}

/** The addresses and times behind a sentence, so that each can be checked in full. */
export function detailsOf(intent: Intent, words: Wording, target: Address | undefined): Detail[] {
  const details: Detail[] = []
  const add = (name: string, address: Address | 'native' | undefined) => {
    if (address && address !== 'native' && address !== target) details.push({ name, address })
  }
  const {
    spender,
    recipient,
    venue,
    owner,
    destinationChain,
    arrives,
    fees = [],
    deadline,
  } = rolesOf(intent)
  add('Safe', intent.safe)
  add('Contract', venue)
  if ('token' in intent) add('Token', intent.token)
  if ('asset' in intent) add('Token', intent.asset)
  if ('target' in intent) add('Contract', intent.target)
  if (intent.kind === 'swap') {
    add('Pays with', intent.assetIn)
    add('Buys', intent.assetOut)
  }
  if (intent.kind === 'liquidity') for (const { asset } of intent.legs) add('Token', asset)
  if (intent.kind === 'outcome-order') {
    add('Token', intent.collateral)
    add('Your wallet there', intent.proxy)
    details.push({ name: 'Outcome', text: `${intent.outcome}` })
  }
  if (intent.kind === 'control') add('Address', intent.party)
  if (intent.kind === 'send' && intent.note) details.push({ name: 'Note', text: intent.note })
  if (spender) details.push({ name: 'Spender', address: spender })
  if (owner !== words.account) add('Owner', owner)
  if (destinationChain !== undefined && recipient) {
    const there = words.chain(destinationChain)
    details.push({
      name: `Recipient on ${there}`,
      ...(recipient === words.account && isAddress(recipient)
        ? { address: recipient }
        : { text: recipient }),
    })
    if (arrives?.token) details.push({ name: `Token on ${there}`, text: arrives.token })
  } else add('Recipient', recipient)
  for (const fee of fees) add('Fee goes to', fee.to)
  if (deadline !== undefined) {
    details.push({
      name: spender && !intent.callDeadline ? 'Signature expires' : 'Expires',
      text: words.time(deadline),
    })
  }
  if (intent.described) details.push(...describedDetails(intent.described, words))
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
