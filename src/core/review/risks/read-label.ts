import { parseUnits } from 'viem'
import type { Wording } from '../../evm/decode/wording.ts'

// A label is free text, so only what it plainly claims is read from it.
const quantity =
  /(?<![\w.,#€£-])(\d{1,3}(?:[,\u00a0\u202f]\d{3})+|[1-9]\d*|0|(?=\.\d))(?:\.(\d+))?(?:([kKM])?\s+\$?|(?=[A-Z]{3}))([A-Za-z][\w.₮]*\w)/g
const tickerShape = /^[a-z]{0,3}[A-Z]{3,}(\.e)?$/
/** These are tokens in lower case too, unless they end a name such as ann.eth. */
const commonTicker = /(?<![\w.-])(usdc|usdt|dai|w?eth|wbtc)\b/g
const notTokens = /^(USD|EUR|GBP|APY|APR|BPS|UTC|NFT|DEX|YES|TWAP)$/
const surelyToken = /USD|ETH|BTC|DAI/
/** In "3 GPU hours" the capitals only qualify a noun. */
const endsPhrase =
  /^\s*($|[^\w\s]|(to|for|from|into|in|on|at|as|via|with|using|through|and|of|tokens?)\b)/i
/** A price, a fee or a balance is mentioned beside the amount that moves. */
const asideBefore =
  /(\bat|@|=|\d \w+ ≈|\b(price|rate|fees?|gas|tip|balance|leaving|keeping|worth)( of| is)?:?|(\bout|\bhalf|\bpart|\brest|%) of( my| your| the)?)\s*[~≈]?\s*$/i
const asideAfter =
  /^\s*(\/|=|≈\s*[\d.,]+ (?!USD\b)\w|\(?(per|each|(in |as |\w+ )?fees?|for gas|(in )?(base|raw|atomic) units)\b)/i
/** "100000000 USDC (6 decimals)" is in base units, and "100 USDC (6 decimals)" is not. */
const decimalsAfter = /^\s*\((\d{1,2}) decimals\)/i
const outputBefore =
  /\b(buy|get|receive|mint|withdraw|redeem|unstake|(withdrawal|redemption) of)\s+[~≈]?$/i
const ceilingBefore = /\b(up to|at most|max(imum)?( of)?[.:]?|no more than)\s*[~≈]?\s*$/i
const floorBefore = /(\b(at least|min(imum)?( of| out(put)?| received)?[.:]?)|≥|>=)\s*[~≈]?\s*$/i
const hedges = String.raw`(?:(?:at least|about|around|roughly|approx\w*\.?|min\w*\.?|[~≈≥])\s*)*(?:[\d.,]+\s+)?`
const tradesFor = new RegExp(
  String.raw`\b(?:swap|sell|trade|convert|exchange)\b[^;:()]*?(?:\s(?:for|to|into)\s|→|->)\s*${hedges}([A-Za-z][\w.]*\w)`,
  'i',
)
const buys = new RegExp(String.raw`\bbuy\s+${hedges}([A-Za-z][\w.]*\w)`, 'i')
const sells = new RegExp(
  String.raw`\b(?:swap|sell|trade|convert|exchange)\s+${hedges}([A-Za-z][\w.]*\w)(?=\s+(?:for|to|into|→|->))`,
  'i',
)
const startsAsIncome = /^\s*(claim|collect|harvest|receive|withdraw|borrow)\b/i
const sharePrice =
  /(?:\bat|@|\bprice:?)\s*\$?(?:(0?\.\d+)(?![\d%])|(\d{1,2}(?:\.\d+)?)\s*(?:¢|c\b|cents\b))/i
const elsewhere = /bridg|cross.?chain/i
const later = /\border\b|\blimit\b|\bintent\b|\bdca\b|\btwap\b|queue|request|\bon \w+ (for|to)\b/i
const writtenAddress = /0x([0-9a-f]{40}(?![0-9a-f])|[0-9a-f]{3,}(?:…|\.{2,3})[0-9a-f]{3,})/gi

/** People say ETH for WETH, USDC for the bridged USDC.e, and USDT for USD₮0. */
export const plainSymbol = (symbol: string) =>
  symbol
    .toUpperCase()
    .replace(/^W(?=(ETH|POL|MATIC|BNB|AVAX)$)|\.E$/g, '')
    .replace(/^USD[T₮]0?$/, 'USDT')
    .replace(/^USDBC$/, 'USDC')

/** Staked, lent and owed forms carry their token's name, as stETH and aEthUSDC do. */
export const isFormOf = (symbol: string, named: string) =>
  plainSymbol(symbol) === named || (named.length >= 3 && plainSymbol(symbol).endsWith(named))

/** Chains as people write them. A number is a chain id. */
const chainsByName: Record<string, number | string> = {
  ethereum: 1,
  mainnet: 1,
  optimism: 10,
  op: 10,
  bnb: 56,
  bsc: 56,
  gnosis: 100,
  unichain: 130,
  polygon: 137,
  zksync: 324,
  mantle: 5000,
  base: 8453,
  arbitrum: 42161,
  celo: 42220,
  avalanche: 43114,
  linea: 59144,
  blast: 81457,
  scroll: 534352,
  solana: 'Solana',
}
const chainNames = Object.keys(chainsByName).join('|')
const towardsChain = new RegExp(
  String.raw`(?:(?:\b(?:to|onto|into)\s|→|->)(?:[^,;()]*?\bon\s)??|\b(?:for|destination(?: chain)?:?)\s)\s*(?:the\s)?(${chainNames})\b`,
  'gi',
)
const anyChain = new RegExp(String.raw`(?:\b(?:on|to|onto|into)\s|→|->)\s*(${chainNames})\b`, 'gi')

/** A test network goes by its main network's name, as Base Sepolia does. */
export function namesChain(named: string, chain: number | string, words: Wording): boolean {
  const name = words.chain(chain).toLowerCase()
  return (
    chainsByName[named] === chain ||
    (named !== 'mainnet' && name.split(' ').includes(named)) ||
    (named === 'ethereum' && name === 'sepolia')
  )
}

const isTicker = (word: string, after: string) =>
  tickerShape.test(word) &&
  !notTokens.test(word) &&
  (surelyToken.test(word) || endsPhrase.test(after))

function tickerIn(text: string, form: RegExp): string | undefined {
  const found = form.exec(text)
  const word = found?.[1]
  return word && isTicker(word, text.slice(found.index + found[0].length)) ? word : undefined
}

interface Claim {
  whole: string
  fraction: string
  /** The power of ten that "k" or "M" stands for. */
  scale: number
  symbol: string
  isTicker: boolean
  /** It is said to be bought or received. */
  isOutput: boolean
  bound: 'ceiling' | 'floor' | undefined
}

export interface Label {
  text: string
  claims: Claim[]
  /** Every word, spelt as a symbol is. */
  words: Set<string>
  /** The token that a trade is said to bring. */
  promised: string | undefined
  /** The token that a trade is said to be paid with. */
  offered: string | undefined
  promisesIncome: boolean
  /** What one share of a market's outcome is said to cost, in millionths. */
  sharePrice: bigint | undefined
  /** The chains that something is said to go to, in lower case. */
  destinations: string[]
  speaksOfBridge: boolean
  /** It speaks of a bridge or an order, whose output comes later or on another chain. */
  isDeferred: boolean
  /** In lower case. A whole address has no `end`. */
  addresses: { start: string; end: string }[]
}

function claimsOf(text: string): Claim[] {
  return [...text.matchAll(quantity)].flatMap((found): Claim[] => {
    const [written, whole = '', fraction = '', suffix, symbol = ''] = found
    const before = text.slice(0, found.index)
    const after = text.slice(found.index + written.length)
    if (asideBefore.test(before) || asideAfter.test(after)) return []
    const digits = whole.replace(/\D/g, '') || '0'
    const places = Number(decimalsAfter.exec(after)?.[1] ?? 0)
    const point = !fraction && digits.length > places ? digits.length - places : digits.length
    return [
      {
        whole: digits.slice(0, point),
        fraction: fraction || digits.slice(point),
        scale: suffix === 'M' ? 6 : suffix ? 3 : 0,
        symbol: plainSymbol(symbol),
        isTicker: isTicker(symbol, after),
        isOutput: outputBefore.test(before),
        bound: ceilingBefore.test(before)
          ? 'ceiling'
          : floorBefore.test(before)
            ? 'floor'
            : undefined,
      },
    ]
  })
}

export function readLabel(whole: string, chainId: number, words: Wording): Label {
  const shown = whole.slice(0, 500)
  const text = shown.replace(/[*`]/g, '').replace(commonTicker, (ticker) => ticker.toUpperCase())
  const written = text.match(/[\w$₮]+(?:[.+-]\w+)*\+?/g) ?? []
  const chainsIn = (form: RegExp) =>
    [...text.matchAll(form)].map(([, name = '']) => name.toLowerCase())
  const speaksOfBridge =
    elsewhere.test(text) || chainsIn(anyChain).some((named) => !namesChain(named, chainId, words))
  const claims = claimsOf(text)
  const [, inWhole, inCents] = sharePrice.exec(text) ?? []
  const price = inWhole ?? inCents
  return {
    text: shown,
    claims,
    words: new Set([
      ...written.flatMap((word) => [word, ...word.split(/[$+-]/)]).map(plainSymbol),
      ...claims.map(({ symbol }) => symbol),
    ]),
    promised: tickerIn(text, tradesFor) ?? tickerIn(text, buys),
    offered: tickerIn(text, sells),
    promisesIncome: startsAsIncome.test(text),
    sharePrice: price ? parseUnits(price, inWhole ? 6 : 4) : undefined,
    destinations: chainsIn(towardsChain),
    speaksOfBridge,
    isDeferred: speaksOfBridge || later.test(text),
    addresses: [...text.matchAll(writtenAddress)].map(([address]) => {
      const [start = '', end = ''] = address.toLowerCase().split(/…|\.+/)
      return { start, end }
    }),
  }
}

export function claimsAbout({ claims }: Label, symbol: string | undefined): Claim[] {
  return claims.filter((claim) => claim.symbol === plainSymbol(symbol ?? ''))
}

function claimedAmount({ whole, fraction, scale }: Claim, decimals: number): bigint {
  return parseUnits(`${whole}.${fraction || 0}`, decimals + scale)
}

/** Whether an amount is what was claimed, once the label's own rounding is allowed for. */
export function bearsOut(claim: Claim, amount: bigint, decimals: number): boolean {
  const claimed = claimedAmount(claim, decimals)
  if (claim.bound === 'ceiling' && amount <= claimed) return true
  const gap = claimed > amount ? claimed - amount : amount - claimed
  const lastDigit = 10n ** BigInt(Math.max(decimals + claim.scale - claim.fraction.length, 0))
  return gap * 100n <= amount || (gap < lastDigit && gap * 10n <= amount)
}

/** One payment may be told in parts, as in "Send 60 USDC to Ann and 40 USDC to Bo". */
export function isMoreThanClaimed(claims: Claim[], amount: bigint, decimals: number): boolean {
  const total = claims.reduce((sum, claim) => sum + claimedAmount(claim, decimals), 0n)
  return (
    claims.length > 0 &&
    amount * 100n > total * 101n &&
    !claims.some((claim) => claim.bound === 'floor' || bearsOut(claim, amount, decimals))
  )
}

/** A tenth leaves room for slippage, and for a price that has moved since the quote. */
export function isFarBelow(amount: bigint, expected: bigint): boolean {
  return amount * 10n < expected * 9n
}

export function isLessThanClaimed(claims: Claim[], amount: bigint, decimals: number): boolean {
  return (
    claims.length > 0 &&
    claims.every(
      (claim) => claim.bound !== 'ceiling' && isFarBelow(amount, claimedAmount(claim, decimals)),
    )
  )
}
