import { isInteger, isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json'

const bareLongNumber = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/

const onDuplicateKey = ({ newValue }: { newValue: unknown }) => newValue

function parseNumber(digits: string): number | bigint | LosslessNumber {
  const number = Number(digits)
  if (isInteger(digits)) return Number.isSafeInteger(number) ? number : BigInt(digits)
  // A float that was printed in full, such as a timestamp, has sixteen digits and loses none.
  return String(number) === digits || isSafeNumber(digits) ? number : new LosslessNumber(digits)
}

/**
 * Like `JSON.parse`, but nothing is rounded. An integer too large for a number comes back as a
 * `bigint`, and too long a fraction as an object that `stringifyJson` writes out again.
 */
export function parseJson(text: string): unknown {
  // The exact parser is some twenty times slower, so it runs only where digits are at stake.
  if (!bareLongNumber.test(text)) return JSON.parse(text)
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

/** Indents JSON text with every digit intact. Returns nothing for text that is not JSON. */
export function indentJson(text: string): string | undefined {
  try {
    return bareLongNumber.test(text)
      ? stringifyJson(parse(text, null, { onDuplicateKey }), 2)
      : JSON.stringify(JSON.parse(text), null, 2)
  } catch {
    return undefined
  }
}
