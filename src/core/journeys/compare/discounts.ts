import type { JourneyRun } from '../run.ts'

/** Why two values that differ are taken to say the same. */
export type Discount =
  | 'time'
  | 'signature'
  | 'new id or hash'
  | 'nonce'
  | 'gas, block or timing'
  | "host's record of the request"

type Span = Pick<JourneyRun, 'startedAt' | 'durationMs'>

const anyOf = (...patterns: RegExp[]) => patterns.map(({ source }) => source).join('|')
const exactly = (source: string) => new RegExp(`^(?:${source})$`, 'i')

const date = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?/
/** Seconds or milliseconds since 1970, in digits or as a word of calldata. Or else an amount. */
const epoch = /(?<![\w.])(?:\d{13}|\d{10})\b|0{56}[6-9a-f][\da-f]{7}/
const signature = /\b0x(?!0{8})[\da-f]{130}\b/
const shortened = /\b0x[\da-f]{2,10}(?:…|\.{3})[\da-f]{2,10}\b/
const random = anyOf(
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
  // A hash, as against an address or a padded number.
  /\b0x(?!0{8})[\da-f]{64}\b/,
  /(?<![\da-z])(?=\d{0,63}[a-f])[\da-f]{12,64}\b/,
  /\b[a-z]{2,12}[-_][\da-f]{8,64}\b(?!-)/,
  /\b[a-z]{2,12}_(?=[a-z]{0,63}\d)[\da-z]{12,64}\b/,
)
const varying = `${random}|${anyOf(date, signature, shortened, epoch)}`
const separator = new RegExp(`(${varying})`, 'i')
const figure = new RegExp(
  `${varying}|${anyOf(/0x[\da-f]+|[\w-]{1,63}\.eth\b|\d+(?:[.,]\d+)*/)}`,
  'gi',
)
const [wholeRandom, wholeTime] = [exactly(random), exactly(anyOf(date, epoch))]
const wholeSignature = exactly(signature.source)
/** Such as INV-20260921, as against ORD-e7e74c8d. */
const serialNumber = /^[a-z]+[-_]\d+$/i

/** Fields that hold what no App chooses. */
const varyingFields: [RegExp, Discount][] = [
  [/(^|[._])(nonce|salt)$/i, 'nonce'],
  [/(^|[._])(request|trace|call|session|thread|agent)_?id$/i, 'new id or hash'],
  [
    /(^|[._])(block(_?(number|height))?|gas(_?(used|price|limit|estimate))?|(duration|elapsed|latency|took)_?ms)$/i,
    'gas, block or timing',
  ],
]
/** Here an id or a hash is a choice, such as which market to lend in, or a payee on another chain. */
const choosingField =
  /(chain|market|pool|vault|token|coin|asset|role|condition|\bto|payee|recipient|receiver|address)_?(id)?$/i
const amountField = /(amount|value|balance|price)[^.]*$/i

/** A time may be read at any point of its run, and from a chain whose clock is a little off. */
const slackMs = 60_000

function momentOf(text: string): number {
  if (text.includes('-')) return Date.parse(/(Z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`)
  if (text.length === 13) return Number(text)
  return 1000 * Number.parseInt(text, text.length === 10 ? 10 : 16)
}

function shortens(short: string, whole: string): boolean {
  const [start = '', end] = short.split(/…|\.{3}/)
  return end !== undefined && whole.startsWith(start) && whole.endsWith(end)
}

const lowerHex = (text: string) => text.replace(/\b0x[\da-f….]+/gi, (hex) => hex.toLowerCase())

/**
 * Tells what is new on every run from what the App chose. Ask it in the order of the steps: an id
 * is discounted where a result hands it out, and from then on only where that same id comes back.
 * Each method gives the reasons that it needed, or nothing if the values really differ.
 */
export function createDiscounter(left: Span, right: Span) {
  /** What the left run was handed, by what the right run was handed in its place. */
  const handed = new Map<string, string>()
  const readings = new Set<string>()
  const driftMs = slackMs + Math.max(left.durationMs, right.durationMs)

  function ofPart(field: string, a: string, b: string): Discount | undefined {
    if (wholeTime.test(a) && wholeTime.test(b)) {
      const drift = momentOf(a) - left.startedAt - (momentOf(b) - right.startedAt)
      return Math.abs(drift) <= driftMs && !amountField.test(field) ? 'time' : undefined
    }
    if (wholeSignature.test(a) && wholeSignature.test(b)) return 'signature'
    const isRandom =
      wholeRandom.test(a) && wholeRandom.test(b) && !(serialNumber.test(a) && serialNumber.test(b))
    if (isRandom && field.startsWith('result') && !handed.has(b)) handed.set(b, a)
    const isKnown = isRandom
      ? handed.get(b) === a
      : shortened.test(a) && [...handed].some(([y, x]) => shortens(a, x) && shortens(b, y))
    return isKnown ? 'new id or hash' : undefined
  }

  function ofParts(field: string, a: string[], b: string[]): Discount[] | undefined {
    if (a.length !== b.length) return undefined
    const reasons = a.flatMap((part, at) =>
      part === b[at] ? [] : [ofPart(field, part, b[at] ?? '')],
    )
    return reasons.every((reason) => reason !== undefined) ? [...new Set(reasons)] : undefined
  }

  return {
    ofField(field: string, givenA: string, givenB: string): Discount[] | undefined {
      const [a, b] = [lowerHex(givenA), lowerHex(givenB)]
      if (a === b) return []
      if (field === 'record') return ["host's record of the request"]
      if (choosingField.test(field)) return undefined
      const reason = varyingFields.find(([name]) => name.test(field))?.[1]
      if (reason) {
        // As an argument it is the model's choice, unless it repeats what a result said.
        if (!field.startsWith('arguments')) readings.add(`${a} ${b}`)
        if (readings.has(`${a} ${b}`)) return [reason]
      }
      return ofParts(field, a.split(separator), b.split(separator))
    },

    /** Of the numbers, addresses and names in two replies, whatever the words around them. */
    ofFigures(textA: string, textB: string): Discount[] | undefined {
      const [a, b] = [
        new Set(lowerHex(textA).match(figure)),
        new Set(lowerHex(textB).match(figure)),
      ]
      const only = (own: Set<string>, other: Set<string>) =>
        [...own].filter((one) => !other.has(one))
      return ofParts('text', only(a, b), only(b, a))
    },
  }
}
