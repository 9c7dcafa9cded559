import { mapText } from './map-text.ts'
import { finderOf, type Span } from './redact.ts'

/** No calldata, hash or address is 65 bytes long. */
const plain = /0x[\da-f]{130}(?![\da-f])/gi
const plainStart = /0x[\da-f]{65,130}$/gi
/** Any other is known by its field, in JSON that may be inside JSON or a URL. */
const named =
  /((?:signature|signed_?transaction|raw_?transaction)\w{0,10}(?:\\*"\s{0,2}:\s{0,2}\\*"|%22%3A%22)|"payloads":\["(?=0x[\da-f]{128}))[a-z\d+/=]{64,}/gi

/** Whatever has the shape of a signature. `isCut` says that the text's end is missing. */
export function findSignatures(text: string, isCut = false): Span[] {
  return [plain, named, ...(isCut ? [plainStart] : [])].flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ index, 0: match, 1: field = '' }) => ({
      start: index + field.length,
      end: index + match.length,
    })),
  )
}

/** They become zeroes, so that what held one is still valid hex. */
function zeroed(text: string, spans: Span[]): string {
  let kept = ''
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    kept += text.slice(kept.length, start)
    if (kept.length === start && /^0x/i.test(text.slice(start, start + 2))) kept += '0x'
    kept = kept.padEnd(end, '0')
  }
  return kept + text.slice(kept.length)
}

/** A smart account's signature has any length, so it is known only as what the wallet gave. */
const isGiven = (text: string, field: string) => field === 'signature' && /^0x[\da-f]*$/i.test(text)

/**
 * For `mapText`. It erases the signatures in `source` word by word, since a permit carries its
 * signature inside calldata, in pieces. Where `isOpen`, it erases whatever looks like one too.
 */
export function signatureEraser(source: unknown, isOpen = (_field: string) => true) {
  const signatures = new Set<string>()
  mapText(source, (text, field) => {
    if (isGiven(text, field)) signatures.add(text)
    else if (isOpen(field)) for (const [found] of text.matchAll(plain)) signatures.add(found)
    return text
  })
  const findWords = finderOf(
    [...signatures]
      .flatMap((signature) => signature.toLowerCase().match(/[\da-f]{64}/g) ?? [])
      // Padded words, such as offsets and amounts, are no secret and occur all over.
      .filter((word) => !word.includes('0'.repeat(12))),
  )
  const eraseWords = (hex: string) => zeroed(hex, findWords(hex.toLowerCase(), 'whole'))

  return (text: string, field: string): string => {
    if (isGiven(text, field)) return '0x'
    return zeroed(text, isOpen(field) ? findSignatures(text) : []).replace(
      /[\da-f]{64,}/gi,
      eraseWords,
    )
  }
}
