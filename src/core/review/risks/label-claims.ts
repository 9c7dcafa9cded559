import { describeIntent } from '../../evm/decode/describe-intent.ts'
import { type Intent, isApproval, isOpaque } from '../../evm/decode/intent.ts'
import { addressesOf, amountsOf, rolesOf } from '../../evm/decode/roles.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import { describedAmounts } from '../../evm/descriptors/description.ts'
import { grantOf } from './approvals.ts'
import { changesFrom } from './effects.ts'
import { contradiction, missingReturn } from './label-effects.ts'
import {
  bearsOut,
  claimsAbout,
  isFormOf,
  isLessThanClaimed,
  isMoreThanClaimed,
  type Label,
  namesChain,
  plainSymbol,
  readLabel,
} from './read-label.ts'
import { type DecodedStep, eachStep, type RiskContext, serious } from './rule.ts'

const approvalWords = /approv|allow|permi|authori[sz]|enabl|revok|grant|unlock|\blet\b|spend/i
const startsAsApproval = /^\s*(approve|allow|permit|revoke)\b/i
const startsAsRevocation = /^\s*(revoke|(remove|cancel|clear)\b.*\b(approval|allowance))\b/i
const goesOnToAction =
  /(\band|\bthen|[&+])\s+(swap|deposit|supply|stake|add|buy|sell|bridge|repay|send|pay)\b/i
const startsAsAction =
  /^\s*(send|transfer|pay|swap|deposit|withdraw|claim|mint|buy|sell|stake|supply|borrow|repay|bridge|log ?in|sign ?in)\b/i
const startsAsLogIn = /^\s*(log ?in|sign[ -]?in|authenticate|verify (your )?(wallet|account))\b/i
const startsAsMoreThanPayment = /^\s*(swap|supply|borrow|claim|collect|harvest|receive)\b/i
const saysAll = /\b(all|max\w*|full\w*|entire|whole|everything|remaining|interest|close)\b/i
const leavesRoom = /buffer|slippage|interest|plus fees/i
const startsAsLending = /^\s*(?:[\w .]{1,24}:\s*)??(supply|deposit|lend|withdraw|borrow|repay)\b/i

/** A label that opens with one of `claims` is of another action, unless it also `admits` this one. */
const disguises = {
  swap: {
    claims: /^\s*(supply|borrow|repay|bridge)\b/i,
    admits: /swap|sell|buy|convert|trade|exchange|→|->/i,
  },
  bridge: { claims: /^\s*(swap|supply|borrow|repay|stake)\b/i, admits: /\b(on|via|from|chain)\b/i },
  borrow: {
    claims: /^\s*(claim|collect|harvest|receive|swap|stake)\b/i,
    admits: /borrow|loan|debt|leverag/i,
  },
}

/** Only where it is the request's one action, since a label may speak for the whole batch. */
function disguisesAction(label: Label, { intents }: DecodedStep, { steps }: RiskContext): boolean {
  const [only, second] = steps.flatMap((step) => step.intents).filter((one) => !isApproval(one))
  if (!only || second || !intents.includes(only)) return false
  const action = only.kind === 'lend' ? only.action : only.kind
  if (action !== 'swap' && action !== 'bridge' && action !== 'borrow') return false
  if (action === 'bridge' && label.speaksOfBridge) return false
  const { claims, admits } = disguises[action]
  return claims.test(label.text) && !admits.test(label.text)
}

function misstatesToken(label: Label, intents: Intent[], words: Wording): boolean {
  // A vault's shares and its underlying token stand for each other.
  const assets = intents.flatMap((intent) => [
    ...amountsOf(intent).map(({ asset }) => asset),
    ...(intent.kind === 'vault' ? [intent.vault, intent.asset ?? intent.vault] : []),
    ...(intent.kind === 'lend' ? [intent.asset] : []),
  ])
  const symbols = assets.flatMap((asset) => words.units(asset).symbol ?? [])
  if (assets.length === 0 || symbols.length < assets.length) return false
  // A market's outcomes go by any name, as in "Buy 10 TRUMP".
  if (intents.some(({ kind }) => kind === 'outcome-order')) return false
  // An approval's label may look ahead to what will be bought.
  const looksAhead = intents.every(isApproval)
  return (
    label.claims.some(({ isTicker, isOutput }) => isTicker && !(looksAhead && isOutput)) &&
    !symbols.some((symbol) => label.words.has(plainSymbol(symbol)))
  )
}

/** A swap that is said to bring one token brings another, or is paid for with another. */
function misstatesTrade(
  label: Label,
  { steps, words }: RiskContext,
  current: DecodedStep,
): boolean {
  const swaps = ({ intents }: DecodedStep) => intents.filter((intent) => intent.kind === 'swap')
  const { promised, offered } = label
  if (swaps(current).length === 0 || label.speaksOfBridge) return false
  const all = steps.flatMap(swaps)
  const isAbsent = (named: string | undefined, side: 'assetIn' | 'assetOut') =>
    named !== undefined &&
    all.every((swap) => {
      const { symbol } = words.units(swap[side])
      return symbol && !isFormOf(symbol, plainSymbol(named))
    })
  return isAbsent(promised, 'assetOut') || isAbsent(offered, 'assetIn')
}

function misstatesAmount(label: Label, intents: Intent[], words: Wording): boolean {
  const hidesAll = (intent: Intent) =>
    intent.kind === 'lend' &&
    intent.amount === 'all' &&
    // Repaying a stated debt in full takes "all", because interest accrues until it is mined.
    intent.action !== 'repay' &&
    claimsAbout(label, words.units(intent.asset).symbol).length > 0 &&
    !saysAll.test(label.text)
  if (intents.some(hidesAll)) return true
  const legs = intents.flatMap((intent) => {
    const { pays, receives, allows, fees = [] } = rolesOf(intent)
    const feeIn = (asset: string) =>
      fees.reduce((total, fee) => total + (fee.asset === asset ? (fee.amount ?? 0n) : 0n), 0n)
    return [
      ...pays.map((leg) => ({ ...leg, side: 'pays', fee: feeIn(leg.asset) })),
      ...receives.map((leg) => ({ ...leg, side: 'receives', fee: 0n })),
      ...(allows ? [{ ...allows, side: 'allows', fee: 0n }] : []),
    ]
  })
  return legs.some(({ asset }) => {
    const { symbol, decimals } = words.units(asset)
    const claims = claimsAbout(label, symbol)
    if (claims.length === 0 || decimals === undefined) return false
    const isStated = (amount: bigint) => claims.some((claim) => bearsOut(claim, amount, decimals))
    const own = legs.filter((leg) => leg.asset === asset)
    const total = (side: string) =>
      own.reduce((sum, leg) => sum + (leg.side === side ? leg.amount : 0n), 0n)
    // A route may be split, and a list of payments may be told as its total.
    if (isStated(total('pays'))) return false
    const actions = own.filter(({ side }) => side !== 'allows')
    // A permit that travels with the action is judged as an approval.
    return !(actions.length > 0 ? actions : own).some(({ amount, isBound, side, fee }) => {
      if (amount === 0n || isStated(amount) || isStated(amount - fee)) return true
      if (!isBound && !(side === 'allows' && leavesRoom.test(label.text))) return false
      return side === 'receives'
        ? !isLessThanClaimed(claims, total(side), decimals)
        : !isMoreThanClaimed(claims, (amount * 2n) / 3n, decimals)
    })
  })
}

function misstatesOrder(label: Label, order: Intent, words: Wording): boolean {
  if (order.kind !== 'outcome-order') return false
  const { side, shares, amount, collateral } = order
  const sides = label.text.toLowerCase().match(/\b(buy|sell)\b/g)
  if (sides && !sides.some((said) => said === side)) return true
  const decimals = collateral && words.units(collateral).decimals
  const counts = label.claims.filter(({ symbol }) => /^(YES|NO|SHARES?|OUTCOME)$/.test(symbol))
  if (decimals !== undefined && counts.length > 0) {
    if (!counts.some((count) => bearsOut(count, shares, decimals))) return true
  }
  if (label.sharePrice === undefined) return false
  const [signed, said] = [amount * 1_000_000n, shares * label.sharePrice]
  // Amounts are rounded to the market's tick.
  return side === 'buy' ? signed * 100n > said * 102n : signed * 100n < said * 98n
}

function misstatesAddress({ addresses }: Label, involved: string[]): boolean {
  const known = involved.map((address) => address.toLowerCase())
  return addresses.some(
    ({ start, end }) => !known.some((one) => one.startsWith(start) && one.endsWith(end)),
  )
}

function misstatesDestination(label: Label, intents: Intent[], words: Wording): boolean {
  const chains = intents.flatMap((intent) => rolesOf(intent).destinationChain ?? [])
  const { destinations } = label
  return (
    chains.length > 0 &&
    destinations.length > 0 &&
    !chains.some((chain) => destinations.some((named) => namesChain(named, chain, words)))
  )
}

function misstatesAction(label: Label, { intents, payload }: DecodedStep, words: Wording) {
  const { text } = label
  // Some bridges and order books are paid by a plain transfer to a deposit address.
  const onlyPays = intents.every(
    (one) => one.kind === 'send' && !one.safe && !one.relay && one.to !== words.account,
  )
  if (onlyPays && startsAsMoreThanPayment.test(text) && !label.isDeferred) return true
  if (startsAsRevocation.test(text) && intents.some(grantOf)) return true
  if (startsAsLogIn.test(text)) return intents.some(({ kind }) => kind !== 'log-in')
  if (startsAsApproval.test(text)) {
    // One also approves an order, or a Safe's transaction, by signing it.
    const isAssent = /^\s*approve\b.*\b(order|trade|transaction|payment|transfer)\b/i.test(text)
    if (isAssent && payload.kind !== 'call') return false
    return !intents.some(isApproval) && !goesOnToAction.test(text)
  }
  const verb = startsAsLending.exec(text)?.[1]?.toLowerCase()
  const loans = intents.flatMap((intent) => (intent.kind === 'lend' ? intent.action : []))
  if (verb && loans.length > 0 && !goesOnToAction.test(text)) {
    const said = verb === 'deposit' || verb === 'lend' ? 'supply' : verb
    if (!loans.some((action) => action === said)) return true
  }

  if (!startsAsAction.test(text) || approvalWords.test(text)) return false
  return intents.some((intent) => {
    if (!isApproval(intent)) return false
    const { spender } = rolesOf(intent)
    const servesAction = intents.some((other) => {
      const { venue } = rolesOf(other)
      return venue && [venue, other.pulledBy].includes(spender)
    })
    // A signed permit for a known venue is the user's whole part in a trade.
    const isForTrade = payload.kind !== 'call' && spender && words.contractName(spender)
    return !servesAction && !isForTrade
  })
}

function isBeliedByBytes(label: Label, current: DecodedStep, context: RiskContext): boolean {
  const { steps, words, from } = context
  const { intents } = current
  // A payment's label must name that payment's own recipient. An approval's may look ahead.
  const involved = (intents.some(isApproval) ? steps : [current]).flatMap((one) => [
    ...(one.payload.kind === 'call' ? [one.payload.to] : []),
    ...one.intents.flatMap((intent) => [...addressesOf(intent), rolesOf(intent).recipient ?? '']),
  ])
  return (
    misstatesAction(label, current, words) ||
    disguisesAction(label, current, context) ||
    misstatesToken(label, intents, words) ||
    misstatesTrade(label, context, current) ||
    misstatesAmount(label, intents, words) ||
    intents.some((intent) => misstatesOrder(label, intent, words)) ||
    misstatesDestination(label, intents, words) ||
    misstatesAddress(label, [from, ...involved])
  )
}

/** What the simulation shows in place of the label's claim, as the end of a sentence. */
function belyingEffect(label: Label, position: number, context: RiskContext): string | undefined {
  const [own, ...later] = changesFrom(position, context)
  if (!own) return undefined
  const { words, simulation, steps } = context
  const found = contradiction(label, own, words)
  if (found) return found
  // The approximate run misses tokens, and a call that was read answers to `effectsDisagree`.
  const canTell = !simulation?.chain.approximate && steps[position]?.intents.some(isOpaque)
  const arriving = later.flat().filter(({ direction }) => direction === 'in')
  return canTell ? missingReturn(label, [...own, ...arriving], words) : undefined
}

/** A descriptor gives no roles, so only an amount well above the label's is sure to belie it. */
function understatedAmount(label: Label, intents: Intent[], words: Wording): string | undefined {
  const found = intents
    .flatMap(({ described }) => (described ? describedAmounts(described) : []))
    .find(({ asset, amount, isBound }) => {
      const { symbol, decimals } = words.units(asset)
      if (isBound || decimals === undefined) return false
      return isMoreThanClaimed(claimsAbout(label, symbol), (amount * 2n) / 3n, decimals)
    })
  return found && words.amount(found.asset, found.amount)
}

function unitsForLabel({ label, intents }: DecodedStep, { chainId, words }: RiskContext) {
  const lacksUnits = intents
    .flatMap(amountsOf)
    .map(({ asset }) => words.units(asset))
    .some(({ symbol, decimals }) => !symbol || decimals === undefined)
  return (
    lacksUnits &&
    !intents.some(isOpaque) &&
    !!label &&
    readLabel(label, chainId, words).claims.length > 0 &&
    "Whether the amount in the App's label is true."
  )
}

export const labelDisagrees = eachStep(unitsForLabel, (current, context) => {
  if (!current.label) return false
  const { words } = context
  const { intents } = current
  const label = readLabel(current.label, context.chainId, words)
  const belied = (truth: string) => serious(`The App calls this “${label.text}”. ${truth}.`)
  if (!intents.some(isOpaque) && isBeliedByBytes(label, current, context)) {
    const truth = intents.map((intent) => describeIntent(intent, words)).join('; ')
    return belied(`What you would really sign is: ${truth}`)
  }
  const effect = belyingEffect(label, context.steps.indexOf(current), context)
  if (effect) return belied(`In the simulation, ${effect}`)
  const described = understatedAmount(label, intents, words)
  return !!described && belied(`Its descriptor reads ${described}`)
})
