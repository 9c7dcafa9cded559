import type { JourneyRun } from '../run.ts'

/** Text from a run, which says when that run took place. */
export type Dated = { text: string } & Pick<JourneyRun, 'startedAt'>

const dayMs = 86_400_000
const driftMs = 900_000

const clockReadings = [
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?/,
  /\b\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?\b/,
  /\b\d{1,9}(?:\.\d{1,9})? ?ms\b/,
]
const opaqueValues = [
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
  // A hash or a signature, as against an address or a padded number.
  /\b0x(?!0{8})(?:[\da-f]{130}|[\da-f]{64})\b/,
  /\b0x[\da-f]{2,10}(?:…|\.{3})[\da-f]{2,10}\b/,
  /(?<![\da-z])(?=\d{0,63}[a-f])[\da-f]{12,64}\b/,
  // Such as ORD-e7e74c8d, as against a serial number or a date.
  /(?<=\b[a-z]{2,12}[-_])(?!0000|20[23]\d[01]\d[0-3]\d)[\da-f]{8,64}\b/,
  /(?<=\b[a-z]{2,12}_)(?=[a-z]{0,63}\d)[\da-z]{12,64}\b/,
]
const anyOf = (patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gi')
const passing = anyOf([...opaqueValues, ...clockReadings])
/** Seconds or milliseconds since 1970, in digits or as a word of calldata. Or else an amount. */
const maybeTime = /((?<![\w.])(?:\d{13}|\d{10})\b|0{56}[6-9a-f][\da-f]{7})/i

/** Fields that count or measure what no App chooses. */
const passingField =
  /(^|[._])(nonce|salt|block(_?(number|height))?|gas(_?(used|price|limit|estimate))?|(duration|elapsed|latency|took)(_?ms)?|(request|trace|call|session|thread|quote|agent|task)_?id)$/i
/** Here an id or a hash is a choice, such as which market to lend in. */
const choosingField = /(chain|market|pool|vault|token|asset|role|condition)_?(id)?$/i

/** Whether a tool hands out an id here, such as that of an order which it has just made. */
export const isIssuedId = (field: string) =>
  /^result\b.*([._]id|Id)$/.test(field) && !choosingField.test(field)

export const withoutPassing = (text: string) => text.replace(passing, '·')

function momentOf(digits: string): number {
  if (digits.length === 13) return Number(digits)
  return 1000 * Number.parseInt(digits, digits.length === 10 ? 10 : 16)
}

/** Both are close to their own run, or the one is as much later as its run is. */
function areBothTimes(a: Dated, b: Dated): boolean {
  const [aheadA, aheadB] = [momentOf(a.text) - a.startedAt, momentOf(b.text) - b.startedAt]
  return Math.max(Math.abs(aheadA), Math.abs(aheadB)) < dayMs || Math.abs(aheadA - aheadB) < driftMs
}

/** Whether two runs say the same in a field, apart from what is new on every run. */
export function isSameValue(field: string, a: Dated, b: Dated): boolean {
  if (a.text === b.text || passingField.test(field)) return true
  if (choosingField.test(field)) return a.text.toLowerCase() === b.text.toLowerCase()
  const partsOf = ({ text }: Dated) =>
    withoutPassing(text)
      .replace(/\b0x[\da-f]+/gi, (hex) => hex.toLowerCase())
      .split(maybeTime)
  const [partsA, partsB] = [partsOf(a), partsOf(b)]
  return (
    partsA.length === partsB.length &&
    partsA.every((text, index) => {
      const other = partsB[index] ?? ''
      // Splitting puts what the pattern caught at the odd places.
      return (
        text === other || (index % 2 === 1 && areBothTimes({ ...a, text }, { ...b, text: other }))
      )
    })
  )
}
