import { parseUnits } from 'viem'

/** Figures and amounts are compared at this many decimals, whatever their token's. */
const precision = 36
export const sizeOf = (amount: bigint, decimals = 0) =>
  (amount * 10n ** BigInt(precision)) / 10n ** BigInt(decimals)

export const maxLabelLength = 500

/** A number, a token, or the two side by side. */
export interface Mention {
  written: string
  /** As `plainSymbol` spells it, or the sign or code of a currency. */
  unit: string | undefined
  isToken: boolean
  hasNumber: boolean
  /** All that its number can mean. `step` is the worth of the last digit. */
  readings: { value: bigint; step: bigint }[]
  /** The plainest of them. */
  value: bigint
  /** A price, as in "1 ETH = 2,500 USDC", and so no amount that moves. */
  isRate: boolean
}

/** People say ETH for WETH, USDC for the bridged USDC.e, and USDT for USD₮0. */
export const plainSymbol = (symbol: string) =>
  symbol
    .toUpperCase()
    .replace(/^W(?=(ETH|POL|MATIC|BNB|AVAX)$)|\.E$/g, '')
    .replace(/^USD[T₮]0?$/, 'USDT')
    .replace(/^USDBC$/, 'USDC')

/** A tenth leaves room for slippage, and for a price that has moved since the quote. */
export const isFarBelow = (amount: bigint, expected: bigint) => amount * 10n < expected * 9n

/** The label's own rounding is allowed for. */
export const canMean = ({ readings }: Pick<Mention, 'readings'>, size: bigint) =>
  readings.some(({ value, step }) => {
    const gap = value > size ? value - size : size - value
    return gap * 100n <= size || (gap < step && gap * 10n <= size)
  })

const commonTokens = 'USDC USDC.e USDbC USDT USDT0 ETH WETH stETH wstETH BTC WBTC cbBTC'.split(' ')
/** These are also words, so they count only in capitals. */
const wordlikeTokens = 'DAI LINK PEPE SOL POL MATIC AVAX'.split(' ')
const currencies = new Set(Intl.supportedValuesOf('currency'))
const powers: Record<string, number> = { k: 3, K: 3, 千: 3, 万: 4, 만: 4, m: 6, M: 6, 億: 8, 亿: 8 }
const latin = String.raw`\p{sc=Latin}`
/** What may stand between a number and its unit, such as the 个 of "5个USDC". */
const joiner = /^\s*[$\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}]?\s*$/u

/** Unicode gives each script's digits in a run from zero to nine. */
function digitOf(digit: string): string {
  const code = digit.codePointAt(0) ?? 0
  let zero = code
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--
  return `${(code - zero) % 10}`
}

export const plainText = (label: string) =>
  label
    .slice(0, maxLabelLength)
    .replace(/，(?!\p{Nd}{3})/gu, ', ')
    .normalize('NFKC')
    .replace(/[*`\p{Cf}]/gu, '')
    .replace(/\p{Nd}/gu, digitOf)
    .replaceAll('٫', '.')
    .replaceAll('٬', "'")

/** "1,500" is 1500 or 1.5, and "42 100" may be two numbers. A date has no reading. */
function readingsOf(number: string, power: number): Mention['readings'] {
  const joined = number.replace(/[ '’_]/g, '')
  const swapped = joined.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))
  return [joined, swapped, /^\d+ ([1-9][\d.]*)$/.exec(number)?.[1] ?? joined]
    .filter((one) => /^([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?$/.test(one))
    .map((one) => ({
      value: parseUnits(one.replaceAll(',', ''), precision + power),
      step: 10n ** BigInt(Math.max(precision + power - (one.split('.')[1]?.length ?? 0), 0)),
    }))
}

/** Finds the figures and tokens of a `plainText`, by their shape and never by the words around them. */
export function mentionReader(symbols: string[]): (text: string) => Mention[] {
  const own = symbols.filter((symbol) => /\p{L}/u.test(symbol))
  const spelt = new Set([...own, ...own.map(plainSymbol), ...commonTokens])
  const tokens = [...spelt]
    .sort((a, b) => b.length - a.length)
    .map((symbol) => symbol.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
  const pieces = new RegExp(
    [
      String.raw`0x[\da-f]*(?:\.{2,3}[\da-f]+)?|[#№] ?\d[\w-]*|[\d.,]+ ?[%٪]`,
      `(?<token>${tokens.join('|')})(?!${latin})`,
      String.raw`(?<word>\p{Sc}|${latin}+(?:\.eth|-?\d[\w-]*)?)`,
      String.raw`(?<number>(?:\d{1,3}(?:[ '’_]\d{3})+(?!\d)|\d+|\.\d+)(?:[-.,:/⁄]\d+)*)(?<power>[km](?!${latin})|[千万만億亿])?`,
    ].join('|'),
    'giu',
  )

  return (text) => {
    const found = [...text.matchAll(pieces)].map(({ 0: written, index: start, groups = {} }) => {
      const { token, word = '', number, power = '' } = groups
      const isToken = !!token || wordlikeTokens.includes(word)
      const isUnit = isToken || currencies.has(word) || /\p{Sc}/u.test(word)
      const readings = number ? readingsOf(number, powers[power] ?? 0) : undefined
      const unit = isUnit ? plainSymbol(written) : undefined
      return { start, end: start + written.length, unit, isToken, readings }
    })
    const paired = new Set<unknown>()
    const numberBeside = (at: number, side: 1 | -1) => {
      const [unit, other] = [found[at], found[at + side]]
      // The sign in "5 $USDC" belongs to the token.
      const number = other?.unit === '$' ? found[at + 2 * side] : other
      if (!unit || !number?.readings || (!unit.isToken && paired.has(number))) return []
      const gap = side < 0 ? text.slice(number.end, unit.start) : text.slice(unit.end, number.start)
      // A pair of tokens is followed by its pool's fee, as in "USDC/WETH 500".
      if (side > 0 && text[unit.start - 1] === '/') return []
      return joiner.test(side > 0 ? gap.replace(/^:/, '') : gap) ? [number] : []
    }
    const mentionOf = (piece: (typeof found)[number], numbers: typeof found): Mention => {
      const start = Math.min(piece.start, ...numbers.map((one) => one.start))
      const end = Math.max(piece.end, ...numbers.map((one) => one.end))
      for (const number of numbers) paired.add(number)
      const readings = numbers.flatMap((one) => one.readings ?? [])
      return {
        ...{ ...piece, readings, value: readings[0]?.value ?? 0n, hasNumber: numbers.length > 0 },
        written: text.slice(start, end),
        isRate:
          /(@|(?<![\d.,])1 ?[a-z]+ ?[=≈]) ?~?$/i.test(text.slice(0, start)) ||
          /^(1 ?[a-z]+ ?[=≈]|[\d.,]+ ?[a-z]+\/[a-z])/i.test(text.slice(start)),
      }
    }
    const withUnit = (isToken: boolean) =>
      found.flatMap((piece, at) => {
        if (!piece.unit || piece.isToken !== isToken) return []
        const numbers = [...numberBeside(at, -1), ...numberBeside(at, 1)]
        return isToken || numbers.length > 0 ? mentionOf(piece, numbers) : []
      })
    const measured = [...withUnit(true), ...withUnit(false)]
    // "1inch" is a name, and "2:" numbers a step.
    const bare = found.filter(
      (one) => one.readings?.length && !paired.has(one) && !/[a-z:]/i.test(text[one.end] ?? ''),
    )
    return [...measured, ...bare.map((number) => mentionOf(number, [number]))]
  }
}
