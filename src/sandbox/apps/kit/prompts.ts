import { maxUint256, parseUnits } from 'viem'
import { parseAddress } from '#core/base/address.ts'
import { type Asset, eth, usdc, weth } from '../../chain/assets.ts'

const opening =
  /^(?:(?:hi|hey|hello|ok|okay|now|please|kindly|(?:can|could|would) you|i want to|i'd like to|let's)[,!]? )+/i
const closing = /(?:,? (?:please|thanks|thank you|for me|now))+$/i

/** Drops courtesies and closing punctuation. Case stays, because it is an address's checksum. */
function tidy(prompt: string) {
  return prompt
    .replace(/\s+/g, ' ')
    .replaceAll('’', "'")
    .trim()
    .replace(/ ?[.!?]{1,3}$/, '')
    .replace(opening, '')
    .replace(closing, '')
}

/** Matches the whole prompt, so that words it does not know can never change the meaning. */
export function matchPrompt(prompt: string, pattern: string) {
  if (prompt.length > 300) return undefined
  const match = new RegExp(`^(?:${pattern})$`, 'i').exec(tidy(prompt))
  return match ? (match.groups ?? {}) : undefined
}

export const amountPattern = String.raw`(?<amount>[\d.,]+) ?(?<symbol>[a-z]+)`

function parseAsset(symbol = '') {
  const name = symbol.toUpperCase().replace(/^ETHER$/, 'ETH')
  return [eth, usdc, weth].find((asset) => asset.symbol === name)
}

/** Refuses what it would have to guess or round: "1,5", "0,100", zero, too many decimals. */
export function parseAmount(text: string | undefined, asset: Asset) {
  const match = /^([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d+))?$/.exec(text ?? '')
  if (!match) return undefined
  const [, whole = '', fraction = ''] = match
  if (fraction.replace(/0+$/, '').length > asset.decimals) return undefined
  const amount = parseUnits(`${whole.replaceAll(',', '') || 0}.${fraction || 0}`, asset.decimals)
  return amount > 0n && amount <= maxUint256 ? amount : undefined
}

/** Reads the groups of `amountPattern`. */
export function parseQuantity(groups: Record<string, string> | undefined) {
  const asset = parseAsset(groups?.symbol)
  const amount = asset && parseAmount(groups?.amount, asset)
  return asset && amount ? { asset, amount } : undefined
}

export function parseTransfer(prompt: string) {
  const groups = matchPrompt(
    prompt,
    String.raw`(?:send|transfer|pay) ${amountPattern} to (?<to>\w+)`,
  )
  const quantity = parseQuantity(groups)
  const to = parseAddress(groups?.to)
  return quantity && to && { ...quantity, to }
}

export function parseTrade(prompt: string) {
  const groups = matchPrompt(
    prompt,
    `(?:(?<swap>swap|trade|exchange|convert|sell)|(?:get |give )?(?:me )?(?:a )?(?:quote|price)(?: me| for| of)?) ${amountPattern} (?:for|to|into|in|->|→) (?<output>[a-z]+)`,
  )
  const input = parseQuantity(groups)
  const output = parseAsset(groups?.output)
  // The only pool is USDC against wrapped ETH.
  if (!input || !output || (input.asset === usdc) === (output === usdc)) return undefined
  return { amount: input.amount, input: input.asset, output, quoteOnly: !groups?.swap }
}
