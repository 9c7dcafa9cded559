import { formatAmount } from '../base/format.ts'
import { type Arrival, isUnlimited } from '../evm/decode/intent.ts'
import type { Wording } from '../evm/decode/wording.ts'
import type { Asset, Grant } from '../thread/chain-simulation.ts'
import type { Outcome, StepAtWorst, WorstCase } from './worst-case.ts'

export const arrivalAmount = ({ amount, units }: Arrival) =>
  `${formatAmount(amount, units?.decimals)} ${units?.symbol ?? 'base units'}`

/** What is paid is not cut short, since that would understate it. */
export function worstAmount({ asset, worst = 0n }: Omit<Outcome, 'expected'>, words: Wording) {
  if (worst >= 0n) return words.roughly(asset, worst)
  return isUnlimited(-worst) ? `all your ${words.token(asset)}` : words.amount(asset, -worst)
}

export function allowanceSentence({ token, spender, kind, amount = 0n }: Grant, words: Wording) {
  const what = {
    operator: `take every item of ${words.token(token)}`,
    token: `take #${amount} of ${words.token(token)}`,
    allowance: `still take ${worstAmount({ asset: token, worst: -amount }, words)}`,
  }[kind]
  return `Afterwards, ${words.party(spender)} can ${what}`
}

export function strandedSentence(
  { asset, amount, mayBeMore, router }: StepAtWorst['stranded'][number],
  words: Wording,
) {
  const what =
    amount === 0n
      ? `Any ${words.token(asset)} that is left over`
      : `${mayBeMore ? 'At least ' : ''}${words.roughly(asset, amount)}`
  return `${what} stays in ${words.party(router)}, where anyone can take it`
}

const unknownReasons = {
  unread: 'part of this cannot be read',
  relayed: 'another contract makes these calls',
  unsimulated: 'it was not simulated',
  safe: "the Safe's balances are not simulated",
}

export function whyNotKnown({ steps }: WorstCase): string[] {
  const { unknown } = steps.find((step) => step.unknown) ?? {}
  return unknown ? [`The worst case cannot be known: ${unknownReasons[unknown]}`] : []
}

/** What no balance shows: what a router keeps, and a bridge's far side. */
export function worstNotes({ steps }: WorstCase, words: Wording): string[] {
  const notes = steps.flatMap(({ arrivals, stranded }) => [
    ...stranded.map((left) => strandedSentence(left, words)),
    ...arrivals.map(({ chain, least }) =>
      least
        ? `At worst, ${arrivalAmount(least)} arrives on ${words.chain(chain)}`
        : `The least that arrives on ${words.chain(chain)} cannot be known`,
    ),
  ])
  return [...new Set(notes)]
}

/** What goes beside a simulated change. Nothing where the bytes fix the amount. */
export function worstBeside(asset: Asset, { outcomes }: WorstCase, words: Wording) {
  const { worst, expected } = outcomes.find((outcome) => outcome.asset === asset) ?? {}
  if (expected === undefined || worst === expected) return undefined
  if (worst === undefined) return 'Not known'
  if (isUnlimited(-worst)) return 'All of it'
  const size = worst < 0n ? -worst : worst
  const { decimals } = words.units(asset)
  // Six digits, rounded against the account.
  const step = 10n ** BigInt(Math.max(Math.min(`${size}`.length - 6, decimals ?? 0), 0))
  const rounded = ((worst < 0n ? size + step - 1n : size) / step) * step
  return `${worst < 0n ? '−' : '+'} ${formatAmount(rounded, decimals)}`
}

/** The whole worst case in sentences. Empty for a request that moves and allows nothing. */
export function worstSentences(worstCase: WorstCase, words: Wording): string[] {
  const { outcomes, steps, allowances } = worstCase
  const list = (verb: string, isListed: (worst: bigint, expected?: bigint) => boolean) => {
    const some = outcomes.filter(
      (one) => one.worst !== undefined && isListed(one.worst, one.expected),
    )
    const amounts = some.map((one) => worstAmount(one, words))
    return amounts.length > 0 ? [`${verb} ${amounts.join(' and ')}`] : []
  }
  const sides = [
    ...list('pay', (worst) => worst < 0n),
    ...list('get', (worst, expected) => worst > 0n || (worst === 0n && expected !== 0n)),
  ]
  const unlimited = steps.some(({ unknown }) => unknown)
    ? []
    : outcomes.filter(({ worst }) => worst === undefined)
  return [
    ...(sides.length > 0 ? [`At worst, you ${sides.join(', and ')}`] : []),
    ...unlimited.map(({ asset }) => `The worst case for ${words.token(asset)} cannot be known`),
    ...whyNotKnown(worstCase),
    ...worstNotes(worstCase, words),
    ...allowances.map((grant) => allowanceSentence(grant, words)),
  ]
}
