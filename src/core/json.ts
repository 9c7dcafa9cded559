import { isInteger, parse, stringify } from 'lossless-json'

const bareLongInteger = /(?:^|[:,[])\s*-?\d{16}/

function parseNumber(digits: string): number | bigint {
  const number = Number(digits)
  return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number
}

/** Like `JSON.parse`, but an integer too large for a number comes back as a `bigint`. */
export function parseJson(text: string): unknown {
  // The exact parser is some twenty times slower, so it runs only where digits are at stake.
  if (!bareLongInteger.test(text)) return JSON.parse(text)
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })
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

const bareLongNumber = /(?:^|[:,[])\s*-?[\d.]{16}|\d[eE][+-]?\d{3}\s*[,}\]]/

/** Indents JSON text with every digit intact. Returns nothing for text that is not JSON. */
export function indentJson(text: string): string | undefined {
  try {
    return bareLongNumber.test(text)
      ? stringifyJson(parse(text), 2)
      : JSON.stringify(JSON.parse(text), null, 2)
  } catch {
    return undefined
  }
}
