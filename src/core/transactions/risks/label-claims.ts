import { parseUnits } from 'viem'
import { describeIntent } from '../decode/describe-intent.ts'
import { type Intent, isApproval, isOpaque } from '../decode/intent.ts'
import { addressesOf, amountsOf } from '../decode/roles.ts'
import type { Wording } from '../decode/wording.ts'
import { grantOf } from './approvals.ts'
import { type Concern, type Rule, serious, unchecked } from './rule.ts'

// A label is free text, so these look only for claims that are plainly false.
const quantity = /(?<![\w.,#-])(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?\s+([A-Za-z][\w.]*\w)/g
const ticker = /^[a-z]{0,3}[A-Z]{3,}$/
const notTokens = /^(USD|EUR|GBP|APY|APR|BPS|UTC)$/
const writtenAddress = /0x([0-9a-f]{40}(?![0-9a-f])|[0-9a-f]{3,}(?:…|\.{2,3})[0-9a-f]{3,})/gi
const approvalWords = /approv|allow|permi|authori[sz]|enabl|revok|grant|unlock|\blet\b|spend/i
const startsAsApproval = /^\s*(approve|allow|permit|revoke)\b/i
const startsAsRevocation = /^\s*(revoke|(remove|cancel|clear)\b.*\b(approval|allowance))\b/i
const goesOnToAction = /(\band|\bthen|[&+])\s+(swap|deposit|supply|stake|add|buy|sell)\b/i
const startsAsAction =
  /^\s*(send|transfer|pay|swap|deposit|withdraw|claim|mint|buy|sell|stake|log ?in|sign ?in)\b/i

/** People say ETH for WETH, USDC for the bridged USDC.e, and USDT for USD₮0. */
const plain = (symbol: string) =>
  symbol
    .toUpperCase()
    .replace(/^W(?=(ETH|POL|MATIC|BNB|AVAX)$)|\.E$/g, '')
    .replace(/^USD[T₮]0?$/, 'USDT')

/** Equal once the label's own rounding is allowed for. */
function isAbout(whole: string, fraction: string, amount: bigint, decimals: number): boolean {
  const claimed = parseUnits(`${whole}.${fraction || 0}`, decimals)
  const gap = claimed > amount ? claimed - amount : amount - claimed
  const lastDigit = 10n ** BigInt(Math.max(decimals - fraction.length, 0))
  return gap * 100n <= amount || (gap < lastDigit && gap * 10n <= amount)
}

function claimsOf(label: string) {
  return [...label.matchAll(quantity)].map(([, whole = '', fraction = '', symbol = '']) => ({
    whole: whole.replaceAll(',', ''),
    fraction,
    symbol,
  }))
}

function misstatesToken(label: string, intents: Intent[], words: Wording): boolean {
  // A vault's shares and its underlying token stand for each other.
  const assets = intents.flatMap((intent) => [
    ...amountsOf(intent).map(({ asset }) => asset),
    ...(intent.kind === 'vault' ? [intent.vault, intent.asset ?? intent.vault] : []),
  ])
  const symbols = assets.flatMap((asset) => words.units(asset).symbol ?? [])
  if (assets.length === 0 || symbols.length < assets.length) return false
  const written = label.match(/[\w$₮]+(?:[.+-]\w+)*\+?/g) ?? []
  const named = new Set(written.flatMap((word) => [word, ...word.split(/[$+-]/)]).map(plain))
  return (
    claimsOf(label).some(({ symbol }) => ticker.test(symbol) && !notTokens.test(symbol)) &&
    !symbols.some((symbol) => named.has(plain(symbol)))
  )
}

function misstatesAmount(label: string, intents: Intent[], words: Wording): boolean {
  const moved = intents.flatMap(amountsOf).map((one) => ({ ...one, ...words.units(one.asset) }))
  const claims = claimsOf(label)
  return moved.some(({ symbol = '' }) => {
    const stated = claims.filter((claim) => plain(claim.symbol) === plain(symbol))
    const actual = moved.filter((one) => plain(one.symbol ?? '') === plain(symbol))
    const fits = ({ amount, decimals, isBound }: (typeof moved)[number]) =>
      isBound ||
      amount === 0n ||
      decimals === undefined ||
      stated.some(({ whole, fraction }) => isAbout(whole, fraction, amount, decimals))
    return stated.length > 0 && !actual.some(fits)
  })
}

function misstatesAddress(label: string, involved: string[]): boolean {
  return [...label.matchAll(writtenAddress)].some(([written]) => {
    const [start = '', end = ''] = written.toLowerCase().split(/…|\.+/)
    return !involved.some((address) => address.startsWith(start) && address.endsWith(end))
  })
}

function misstatesAction(label: string, intents: Intent[]): boolean {
  if (startsAsRevocation.test(label) && intents.some(grantOf)) return true
  if (startsAsApproval.test(label)) return !intents.some(isApproval) && !goesOnToAction.test(label)
  return intents.some(isApproval) && startsAsAction.test(label) && !approvalWords.test(label)
}

export const labelDisagrees: Rule = ({ steps, words, from }) =>
  steps.flatMap((current): Concern[] => {
    const { label, intents, index: step } = current
    if (!label || intents.some(isOpaque)) return []
    const claim = label.slice(0, 500)
    // A payment's label must name that payment's own recipient. An approval's may look ahead.
    const involved = (intents.some(isApproval) ? steps : [current]).flatMap((one) => [
      ...(one.payload.kind === 'call' ? [one.payload.to] : []),
      ...one.intents.flatMap(addressesOf),
    ])
    const isFalse =
      misstatesAction(claim, intents) ||
      misstatesToken(claim, intents, words) ||
      misstatesAmount(claim, intents, words) ||
      misstatesAddress(
        claim,
        [from, ...involved].map((address) => address.toLowerCase()),
      )
    if (isFalse) {
      const truth = intents.map((intent) => describeIntent(intent, words)).join('; ')
      const text = `The App calls this “${claim}”. What you would really sign is: ${truth}.`
      return [{ ...serious(text), step }]
    }
    const lacksUnits = intents
      .flatMap(amountsOf)
      .map(({ asset }) => words.units(asset))
      .some(({ symbol, decimals }) => !symbol || decimals === undefined)
    return lacksUnits && claimsOf(claim).length > 0
      ? [{ ...unchecked("Whether the amount in the App's label is true."), step }]
      : []
  })
