import { formatAmount } from '../../base/format.ts'
import { type Intent, isOrder, isUnlimited } from '../../evm/decode/intent.ts'
import { type Leg, rolesOf } from '../../evm/decode/roles.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import { type StepAtWorst, worstCase } from '../worst-case.ts'
import { arrivalAmount, strandedSentence, worstAmount } from '../worst-words.ts'
import { byShare, shareOf } from './loss.ts'
import { plainSymbol } from './read-label.ts'
import { type Concern, caution, ruleOn, serious } from './rule.ts'

/** A billionth of a token, or 100 base units of one with as few decimals as USDC or WBTC. */
function isDust(amount: bigint, decimals: number | undefined): boolean {
  if (decimals === undefined || decimals < 6) return false
  return amount <= 10n ** BigInt(Math.max(decimals - 9, 2))
}

/** A limit that protects nothing, which the bytes show with no simulation to hold it against. */
function noLimit(intent: Intent, words: Wording): string | undefined {
  const { pays, receives, arrives, minimum } = rolesOf(intent)
  const pooling = pays.length > 0 ? 'deposit' : 'withdrawal'
  const noun = isOrder(intent) ? 'order' : intent.kind === 'liquidity' ? pooling : intent.kind
  const endless = pays.find(({ amount, isBound }) => isBound && isUnlimited(amount))
  if (endless)
    return `This ${noun} pays any amount of ${words.token(endless.asset)}, however large. Others can move the price just before it and take all that you have approved.`
  if (minimum === undefined) return undefined
  // A minimum of one base unit is the usual way to say none.
  if (minimum <= 1n) {
    const leg = receives.find(({ amount }) => amount === minimum)
    const threat =
      isOrder(intent) || arrives
        ? 'Whoever fills it can keep'
        : 'Others can move the price just before it and take'
    return `This ${noun} accepts any amount${leg ? ` of ${words.token(leg.asset)}` : ''}, however small. ${threat} nearly all that you pay.`
  }
  const isSmall = ({ asset, amount }: Leg) => isDust(amount, words.units(asset).decimals)
  const leg = receives.find(isSmall)
  const dust = arrives
    ? isDust(arrives.amount, arrives.units?.decimals ?? 6) && arrivalAmount(arrives)
    : leg && words.amount(leg.asset, leg.amount)
  return dust && !pays.some(isSmall)
    ? `This ${noun} accepts as little as ${dust}, which is next to nothing.`
    : undefined
}

/** No simulation sees a bridge's far side, so what must arrive is held against what is paid. */
function lostOnTheWay(intent: Intent, words: Wording) {
  const {
    pays: [paid],
    arrives,
  } = rolesOf(intent)
  if (!paid || !arrives) return false
  const { units } = arrives
  if (!units)
    return caution('We do not know the token that arrives on the other chain. Check its address.')
  const { symbol, decimals } = words.units(paid.asset)
  if (!symbol || decimals === undefined) return false
  if (plainSymbol(symbol) !== plainSymbol(units.symbol))
    return caution(`You pay in ${symbol}, and what arrives is ${units.symbol}. Check the rate.`)
  const sent = paid.amount * 10n ** BigInt(units.decimals)
  return byShare(
    shareOf(sent - arrives.amount * 10n ** BigInt(decimals), sent),
    `You pay ${words.amount(paid.asset, paid.amount)}, and as little as ${arrivalAmount(arrives)} arrives.`,
  )
}

function gapSentence({ asset, worst, expected }: StepAtWorst['priced'][number], words: Wording) {
  const limit = worstAmount({ asset, worst }, words)
  const simulated = words.roughly(asset, expected < 0n ? -expected : expected)
  const terms =
    expected > 0n
      ? `You should get ${simulated}, but this accepts ${worst > 0n ? `as little as ${limit}` : 'none'}`
      : `You should pay ${simulated}, but this can take ${limit}`
  const percent =
    expected === 0n ? '' : ` (${formatAmount(shareOf(expected - worst, expected) / 10n, 1)}%)`
  const loss = isUnlimited(-worst) ? 'it all' : words.roughly(asset, expected - worst) + percent
  return `${terms}. If the price is moved first, you can lose ${loss}.`
}

/** The share of a payment that is left behind. Where that cannot be told, it may be all of it. */
function strandedShare({ asset, amount, mayBeMore }: StepAtWorst['stranded'][number], paid: Leg[]) {
  const whole = paid.find((leg) => leg.asset === asset)?.amount
  return shareOf(amount, whole && !mayBeMore ? whole : 0n)
}

function judge(
  { intents, outcomes, priced, stranded, unknown }: StepAtWorst,
  words: Wording,
): Concern[] {
  const roles = intents.map(rolesOf)
  // Output that nothing collects is named as going to someone else.
  const isOutput = ({ asset, router }: (typeof stranded)[number]) =>
    roles.some(({ recipient, receives }) => recipient === router && receives[0]?.asset === asset)
  const losses = [
    ...priced
      .filter(({ worst, expected }) => worst < expected)
      .map((gap) => ({
        subject: gap.asset,
        share: shareOf(gap.expected - gap.worst, gap.expected),
        text: gapSentence(gap, words),
      })),
    ...stranded
      .filter((left) => !isOutput(left))
      .map((left) => ({
        subject: `stranded ${left.asset}`,
        share: strandedShare(
          left,
          roles.flatMap(({ pays }) => pays),
        ),
        text: `${strandedSentence(left, words)}. Nothing in this call hands it back.`,
      })),
  ].sort((a, b) => Number(b.share - a.share))
  // Losses that are each small can be large together, so the largest answers for them all.
  const total = losses.reduce((sum, { share }) => sum + share, 0n)
  const measured = losses.flatMap(({ subject, share, text }, at) => {
    const concern = byShare(at === 0 ? total : share, text)
    return concern ? { ...concern, subject } : []
  })
  const isSaid = measured.some(({ level, subject }) => {
    return level === 'serious' && priced.some(({ asset }) => asset === subject)
  })
  const stated = intents.flatMap((intent, at) => {
    const text = noLimit(intent, words)
    const concern = text ? !isSaid && serious(text) : lostOnTheWay(intent, words)
    return concern ? { ...concern, subject: `${at}` } : []
  })
  // What cannot be read at all has a warning of its own.
  const open = !unknown && outcomes.find(({ worst }) => worst === undefined)
  const unlimited =
    open &&
    caution(
      `The call does not say the ${(open.expected ?? 0n) < 0n ? `most ${words.token(open.asset)} that you pay` : `least ${words.token(open.asset)} that you get`}.`,
    )
  return [...measured, ...stated, ...(unlimited ? [unlimited] : [])]
}

function openQuestion({ intents }: StepAtWorst, words: Wording) {
  const isUnread = ({ asset }: Leg) => words.units(asset).decimals === undefined
  for (const { pays, receives, arrives, destinationChain, minimum = 0n } of intents.map(rolesOf)) {
    if (destinationChain !== undefined && !arrives)
      return 'The least that arrives on the other chain.'
    if (arrives && pays.some((leg) => isUnread(leg) || !words.units(leg.asset).symbol))
      return 'Whether what arrives on the other chain is worth what you pay.'
    if (minimum > 1n && receives.some((leg) => isUnread(leg) && isDust(leg.amount, 18)))
      return 'Whether the least that it accepts is more than next to nothing.'
  }
  return undefined
}

const eachStepAtWorst = ruleOn((context) =>
  worstCase(context).steps.map((item) => ({ item, step: item.index })),
)

export const atWorst = eachStepAtWorst(
  (step, { words }) => openQuestion(step, words),
  (step, { words }) => judge(step, words),
)
