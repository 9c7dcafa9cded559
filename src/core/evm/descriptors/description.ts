import type { Address } from 'viem'
import { visibleText } from '../../base/message-text.ts'
import type { Description, Part } from '../../thread/description.ts'
import type { Wording } from '../decode/wording.ts'

const isAsset = (part: Part) => 'asset' in part

function wordParts(parts: Part[], words: Wording): string {
  const wordPart = (part: Part) => {
    if ('text' in part) return visibleText(part.text)
    if ('address' in part) return words.party(part.address)
    return part.amount === undefined
      ? words.token(part.asset)
      : words.amount(part.asset, part.amount)
  }
  return parts.map(wordPart).join('').replace(/\s+/g, ' ').trim()
}

/** Many intents are a bare verb, and are then given their first amounts. */
export function describedSentence({ intent, fields }: Description, words: Wording): string {
  const amounts = fields
    .filter(({ parts }) => parts.some(isAsset) && !intent.some(isAsset))
    .slice(0, 2)
    .map(({ label, parts }) => wordParts([{ text: `${label}: ` }, ...parts], words))
  return wordParts(intent, words) + (amounts.length > 0 ? ` (${amounts.join('; ')})` : '')
}

/** A field that is one address stays one, so that it can be read in full. */
export function describedDetails({ fields }: Description, words: Wording) {
  return fields.map(({ label, parts }) => {
    const name = visibleText(label)
    const [only] = parts
    return parts.length === 1 && only && 'address' in only
      ? { name, address: only.address }
      : { name, text: wordParts(parts, words) }
  })
}

const sourceNames = {
  registry: 'the public ERC-7730 registry',
  'other-registry': 'an ERC-7730 registry other than the public one',
  pasted: 'a pasted ERC-7730 descriptor',
}

function creditOf({ source, owner }: Description): string {
  return `Wording from ${sourceNames[source]}${owner ? `, credited to “${visibleText(owner)}”` : ''}.`
}

/** Whose words these intents are in, a sentence for each source. */
export function creditsOf(intents: { described?: Description }[]): string[] {
  return [...new Set(intents.flatMap(({ described }) => (described ? creditOf(described) : [])))]
}

export function describedAddresses({ fields }: Description): Address[] {
  return fields
    .flatMap(({ parts }) => parts)
    .flatMap((part) => ('address' in part ? part.address : 'asset' in part ? part.asset : []))
    .filter((address) => address !== 'native')
}

/** A descriptor gives no roles, so only its label tells a limit from the amount that moves. */
const namesBound = /\b(min|max|limit|least|most|up to)/i

export function describedAmounts({ fields }: Description) {
  return fields.flatMap(({ label, parts }) =>
    parts.filter(isAsset).map(({ asset, amount }) => ({
      asset,
      amount: amount ?? 0n,
      isBound: amount === undefined || namesBound.test(label),
    })),
  )
}
