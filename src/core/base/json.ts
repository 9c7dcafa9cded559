import { isInteger, isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json'

const bareLongNumber = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/

/** Far past any real number. Converting one costs more than its length. */
const longestNumber = 1000

const onDuplicateKey = ({ newValue }: { newValue: unknown }) => newValue

function parseNumber(digits: string): number | bigint | LosslessNumber {
  if (digits.length > longestNumber) return new LosslessNumber(digits)
  const number = Number(digits)
  if (isInteger(digits)) return Number.isSafeInteger(number) ? number : BigInt(digits)
  // A float that was printed in full, such as a timestamp, has sixteen digits and loses none.
  return String(number) === digits || isSafeNumber(digits) ? number : new LosslessNumber(digits)
}

/** The position of the quote that closes the JSON string opened at `start`, or the text's end. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1
    while (text[before] === '\\') before--
    if ((at - before) % 2 === 1) return at
  }
  return text.length
}

/** Numbers inside a string, such as a tool's result in its event, are in no danger. */
function hasLongNumber(text: string): boolean {
  if (!bareLongNumber.test(text)) return false
  for (let from = 0; from < text.length; ) {
    const quote = text.indexOf('"', from)
    if (quote < 0) return bareLongNumber.test(text.slice(from))
    if (bareLongNumber.test(text.slice(from, quote))) return true
    from = endOfString(text, quote) + 1
  }
  return false
}

/**
 * Like `JSON.parse`, but nothing is rounded. An integer too large for a number comes back as a
 * `bigint`, and too long a fraction as an object that `stringifyJson` writes out again.
 */
export function parseJson(text: string): unknown {
  // The exact parser is some twenty times slower, so it runs only where digits are at stake.
  if (!hasLongNumber(text)) return JSON.parse(text)
  return parse(text, null, { parseNumber, onDuplicateKey })
}

/** For text that is often, but not always, JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text)
  } catch {
    return undefined
  }
}

/** Like `JSON.stringify`, but writes a `bigint` as a bare integer. */
export function stringifyJson(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? 'null'
}

/** Text as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value)
}

/** For a value that arrives either as JSON text or already parsed. */
export function parseIfText(value: unknown): unknown {
  return typeof value === 'string' ? tryParseJson(value) : value
}
