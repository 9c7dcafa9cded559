import { parseUnits } from 'viem'
import { describeIntent } from '../decode/describe-intent.ts'
import { addressesOf, amountsOf, type Intent, isApproval, isOpaque } from '../decode/intent.ts'
import type { Wording } from '../decode/wording.ts'
import { type Rule, serious } from './rule.ts'

// A label is free text, so these look only for claims that are plainly false.
const quantity = /(?<![\w.,#-])(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?\s+([A-Za-z][\w.]*\w)/g
const ticker = /^[a-z]{0,3}[A-Z]{3,}$/
const writtenAddress = /0x([0-9a-f]{40}(?![0-9a-f])|[0-9a-f]{3,}(?:…|\.{2,3})[0-9a-f]{3,})/gi
const approvalWords = /approv|allow|permi|authori[sz]|enabl|revok|grant|unlock|\blet\b|spend/i
const startsAsApproval = /^\s*(approve|allow|permit|revoke)\b/i
const startsAsAction =
  /^\s*(send|transfer|pay|swap|deposit|withdraw|claim|mint|buy|sell|stake|log ?in|sign ?in)\b/i

/** People say ETH for WETH. */
const plain = (symbol: string) => symbol.toUpperCase().replace(/^W(?=ETH$)/, '')

/** Equal once the label's own rounding is allowed for. */
function isAbout(whole: string, fraction: string, amount: bigint, decimals: number): boolean {
  const claimed = parseUnits(`${whole.replaceAll(',', '')}.${fraction || 0}`, decimals)
  const gap = claimed > amount ? claimed - amount : amount - claimed
  const lastDigit = 10n ** BigInt(Math.max(decimals - fraction.length, 0))
  return gap * 100n <= amount || (gap < lastDigit && gap * 10n <= amount)
}

function misstatesAmount(label: string, intents: Intent[], words: Wording): boolean {
  const claims = [...label.matchAll(quantity)].map(
    ([, whole = '', fraction = '', symbol = '']) => ({ whole, fraction, symbol }),
  )
  const moved = intents.flatMap(amountsOf).map((one) => ({ ...one, ...words.units(one.asset) }))
  const symbols = moved.flatMap(({ symbol }) => (symbol ? plain(symbol) : []))
  if (moved.length === 0 || symbols.length < moved.length) return false
  const namesAnotherToken = claims.some(({ symbol }) => ticker.test(symbol) && symbol !== 'USD')
  if (namesAnotherToken && !symbols.some((symbol) => label.toUpperCase().includes(symbol)))
    return true

  return symbols.some((symbol) => {
    const stated = claims.filter((claim) => plain(claim.symbol) === symbol)
    const actual = moved.filter((one) => plain(one.symbol ?? '') === symbol)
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
  if (startsAsApproval.test(label)) return !intents.some(isApproval)
  return intents.some(isApproval) && startsAsAction.test(label) && !approvalWords.test(label)
}

export const labelDisagrees: Rule = ({ steps, words, from }) => {
  const involved = [from, ...steps.flatMap(({ intents }) => intents.flatMap(addressesOf))].map(
    (a) => a.toLowerCase(),
  )
  return steps.flatMap(({ label, intents, index: step }) => {
    if (!label || intents.some(isOpaque)) return []
    const claim = label.slice(0, 500)
    // A payment's label must name that payment's own recipient. An approval's may look ahead.
    const own = intents.some(isApproval)
      ? involved
      : [from, ...intents.flatMap(addressesOf)].map((a) => a.toLowerCase())
    if (
      !misstatesAction(claim, intents) &&
      !misstatesAmount(claim, intents, words) &&
      !misstatesAddress(claim, own)
    )
      return []
    const truth = intents.map((intent) => describeIntent(intent, words)).join('; ')
    return {
      ...serious(`The App calls this “${claim}”. What you would really sign is: ${truth}.`),
      step,
    }
  })
}
