import { sum } from '../../base/sum.ts'
import { describeIntent } from '../../evm/decode/describe-intent.ts'
import { type Intent, isApproval, isOpaque } from '../../evm/decode/intent.ts'
import { changesFrom } from './effects.ts'
import { type Flow, flowsOf } from './label-flows.ts'
import { type PlacesContext, placesOf, strayAddresses, strayChains } from './label-places.ts'
import {
  canMean,
  isFarBelow,
  type Mention,
  maxLabelLength,
  mentionReader,
  plainText,
  sizeOf,
} from './read-label.ts'
import { type DecodedStep, type Rule, serious } from './rule.ts'

/** A step's label, and what it is held against. It may speak for the whole batch. */
interface Case extends PlacesContext {
  step: DecodedStep
  text: string
  mentions: Mention[]
  tokens: Mention[]
  own: Flow[]
  batch: Flow[]
  /** Of the batch's flows that are like this one. */
  totalOf(flow: Flow): bigint
}

function totalsOf(batch: Flow[]): Case['totalOf'] {
  const kindOf = ({ source, side, asset }: Flow) => `${source} ${side} ${asset}`
  const totals = new Map<string, bigint>()
  for (const flow of batch) totals.set(kindOf(flow), (totals.get(kindOf(flow)) ?? 0n) + flow.size)
  return (flow) => totals.get(kindOf(flow)) ?? 0n
}

/** Staked, lent and owed forms carry their token's name, as stETH and aEthUSDC do. */
const isFormOf = ({ symbol }: Flow, { unit = '' }: Mention) => !!symbol?.includes(unit)

/** "5.000" may be 5,000, but a reader may take it for 5. So no reading above the plainest matches. */
function matches(mention: Mention, flow: Flow, total: bigint): boolean {
  const readings = mention.readings.filter(({ value }) => value <= mention.value)
  const { size, parts, isBound, isExact, side } = flow
  const isQuote = isBound || (side === 'gets' && !isExact)
  return (
    [size, ...parts, total].some((one) => canMean({ readings }, one)) ||
    (isQuote && readings.some(({ value }) => !isFarBelow(size, value) && !isFarBelow(value, size)))
  )
}

/** Whether no reading of the label's figures for a token squares with its flow. */
function beliesAmount(flow: Flow, { tokens, own, totalOf }: Case): boolean {
  const { source, side, size, isExact, symbol } = flow
  const figures = tokens.filter(({ readings, isRate }) => readings.length > 0 && !isRate)
  const claims = figures.filter(({ unit }) => unit === symbol)
  const isStated = (one: bigint) => claims.some((claim) => canMean(claim, one))
  // Beside a payment, the same token comes back as change, or is allowed so that it can be paid.
  const isPaid = own.some((one) => one.side === 'pays' && one.symbol === symbol)
  if (claims.length === 0 || source === 'aside' || (side !== 'pays' && isPaid)) return false
  if (isStated(size) || isStated(totalOf(flow))) return false
  // So large a figure may be in base units.
  if (flow.amount > 99_999n && isStated(sizeOf(flow.amount))) return false

  if (side === 'gets') return isExact || claims.every(({ value }) => isFarBelow(size, value))
  // One payment may be told in parts, as in "60 USDC to Ann and 40 USDC to Bo".
  const said = sum(claims.map(({ value }) => value))
  if (side === 'allows' || flow.isBound) return size * 2n > said * 3n
  if (!isExact || flow.parts.some(isStated)) return isFarBelow(said, size)
  // A larger figure may be a price or a balance, if another one tells what moves.
  const tellsAnother = own.some((other) =>
    figures.some((one) => one.unit === other.symbol && matches(one, other, totalOf(other))),
  )
  return size * 100n > said * 101n || (size * 100n < said * 99n && !tellsAnother)
}

/** The flow of a token that the label leaves out, while it names another in its place. */
function misnamedFlow({ step: { intents }, tokens, own, batch }: Case): Flow | undefined {
  const source = intents.some(isOpaque) ? 'simulation' : 'bytes'
  const moved = own.filter((flow) => flow.source === source)
  const isPayment = intents.every(({ kind }) => kind === 'send')
  const isOf = (flow: Flow, token: Mention) =>
    isPayment ? flow.symbol === token.unit : isFormOf(flow, token)
  const scope = intents.every(isApproval) ? batch : own
  const paid = moved.filter(({ side }) => side === 'pays')
  const isTrade = paid.length > 0 && moved.some(({ side }) => side === 'gets')
  const namesAnother = tokens.some(
    (token) => (isTrade || token.readings.length > 0) && !scope.some((flow) => isOf(flow, token)),
  )
  if (!namesAnother || own.some(({ symbol }) => !symbol)) return undefined
  return moved.find(
    (flow) =>
      !tokens.some((token) => isOf(flow, token)) &&
      // Beside a token, the native coin pays a bridge's or a keeper's fee.
      !(flow.asset === 'native' && paid.length > 1) &&
      // A label for the whole batch need not name what one step hands to the next.
      !batch.some((one) => one.side === 'gets' && one.asset === flow.asset && !own.includes(one)),
  )
}

/** A call that is not read gives nothing back, and its label names no token, or one that never moves. */
function unexplainedLoss({ step, tokens, own, batch, ...context }: Case): Flow | undefined {
  const later = changesFrom(context.steps.indexOf(step), context).flat()
  const isExplained =
    tokens.length > 0 && tokens.every((token) => batch.some((flow) => isFormOf(flow, token)))
  // The approximate run misses tokens.
  if (!step.intents.some(isOpaque) || context.simulation?.chain.approximate) return undefined
  if (isExplained || later.some(({ direction }) => direction === 'in')) return undefined
  return own.find(({ source, symbol }) => source === 'simulation' && symbol)
}

/** An order for a market's outcome is told by its count of shares, and by a price of under 1. */
function outcomeTerms(order: Intent, { mentions, words }: Case) {
  if (order.kind !== 'outcome-order' || order.shares === 0n) return []
  const price = sizeOf(order.amount) / order.shares
  const decimals = order.collateral && words.units(order.collateral).decimals
  const prices = mentions
    .map(({ unit, value }) => (unit === '¢' ? value / 100n : value))
    .filter((value) => value > 0n && value < sizeOf(1n))
  // Amounts are rounded to the market's tick.
  const isBetter = (said: bigint) =>
    order.side === 'buy' ? price * 100n > said * 102n : price * 100n < said * 98n
  return {
    sizes: [price, price * 100n, sizeOf(order.shares, decimals)],
    isFalse: prices.length > 0 && prices.every(isBetter),
  }
}

function unmatched(
  { mentions, tokens, own, batch, totalOf }: Case,
  orderSizes: bigint[],
): string[] {
  const canCount = ({ unit, isToken }: Mention, { symbol = '' }: Flow) => {
    if (!unit) return tokens.some((token) => token.unit === symbol)
    return isToken ? unit === symbol : /^(\$|USD)$/.test(unit) && /USD|DAI/.test(symbol)
  }
  const isIn = (flows: Flow[], one: Mention) =>
    flows.some((flow) => canCount(one, flow) && matches(one, flow, totalOf(flow)))
  // Most figures are the step's own, which spares a search of the batch.
  const isMatched = (one: Mention) =>
    one.hasNumber
      ? isIn(own, one) ||
        isIn(batch, one) ||
        (!one.isToken && orderSizes.some((size) => canMean(one, size)))
      : orderSizes.length > 0 || batch.some((flow) => isFormOf(flow, one))
  // Beside an amount that is borne out, a number with no unit is an invoice's, a date or a count.
  const hasAmount = orderSizes.length === 0 && tokens.some((one) => one.hasNumber && isMatched(one))
  return mentions.flatMap((one) => ((one.unit || !hasAmount) && !isMatched(one) ? one.written : []))
}

/** What is true in place of the label's claim, or else what could not be matched. */
function judge(facts: Case): { truth: string } | { open: string[] } {
  const { step, text, own, words } = facts
  const [chains, addresses] = [strayChains(text, step, facts), strayAddresses(text, step, facts)]
  const orders = step.intents.flatMap((intent) => outcomeTerms(intent, facts))
  // A market's outcomes go by any name, as in "Buy 10 BTC-UP".
  const wrong =
    own.find((flow) => beliesAmount(flow, facts)) ??
    (orders.length ? undefined : misnamedFlow(facts))
  if (wrong?.source === 'bytes' || [chains, addresses, ...orders].some(({ isFalse }) => isFalse)) {
    const sentences = step.intents.map((intent) => describeIntent(intent, words))
    return { truth: `What you would really sign is: ${sentences.join('; ')}` }
  }
  // A bridge delivers on another chain.
  const flow = wrong ?? (chains.strays.length ? undefined : unexplainedLoss(facts))
  if (!flow) {
    const sizes = orders.flatMap((order) => order.sizes)
    return { open: [...unmatched(facts, sizes), ...addresses.strays, ...chains.strays] }
  }
  const amount = words.roughly(flow.asset, flow.amount)
  if (flow.source === 'descriptor') return { truth: `Its descriptor reads ${amount}` }
  const effect = flow.side === 'pays' ? `it takes ${amount}` : `you get only ${amount}`
  return { truth: `In the simulation, ${effect}${wrong ? '' : ', and nothing comes back'}` }
}

/** Holds a label's amounts, tokens, addresses and chains against the bytes and the simulation. */
export const labelDisagrees: Rule = (context) => {
  const flows = context.steps.map((step, position) => flowsOf(step, position, context))
  const batch = flows.flat()
  const whole = { batch, totalOf: totalsOf(batch), places: placesOf(context.steps, context.from) }
  const read = mentionReader(batch.flatMap(({ asset }) => context.words.units(asset).symbol ?? []))
  return context.steps.flatMap((step, position) => {
    if (!step.label) return []
    const text = plainText(step.label)
    const mentions = read(text)
    const tokens = mentions.filter(({ isToken }) => isToken)
    const own = flows[position] ?? []
    const verdict = judge({ ...context, ...whole, step, text, mentions, tokens, own })
    const place = { step: step.index }
    if ('truth' in verdict) {
      const claim = `The App calls this “${step.label.slice(0, maxLabelLength)}”.`
      return {
        ...place,
        open: false,
        concerns: [{ ...place, ...serious(`${claim} ${verdict.truth}.`) }],
      }
    }
    const open = [...new Set(verdict.open)].map((one) => `“${one}”`)
    if (step.label.length > maxLabelLength) open.push(`what follows character ${maxLabelLength}`)
    return {
      ...place,
      open: open.length > 0 && `In the App's label: ${open.join(', ')}.`,
      concerns: [],
    }
  })
}
