import { asText } from '#core/base/json.ts'
import { createDiscounter } from '#core/journeys/compare/discounts.ts'
import { movedWithClock } from '../vendors/times.ts'
import { isScalar, type Pair } from './pair-up.ts'
import { mapWords, wordsIn } from './words.ts'

const fractionOfSecond = /(?<=^\d{10})\.\d+$/
/** An id of no known form, such as a nanoid. One that names a market or a payee is a choice. */
const tokenField = /(^|[._])(id|uid|uuid|ref|(quote|order|route|job|task|session)_?(id|uid))$/i
const isToken = (text: string) => /^(?=.*[a-z])(?=.*[A-Z])(?!0x)[\w-]{16,64}$/.test(text)

/** Tells what is new on every run from a change. Ask it in the order in which the model was told. */
export function whatVaries(recording: { startedAt: number; durationMs: number }) {
  const now = Date.now()
  // The App's clock has moved on since, and a replayed chain's has not.
  const discounters = [now, recording.startedAt].map((startedAt) =>
    createDiscounter(recording, { startedAt, durationMs: 0 }),
  )

  /** The live text, with the tape's time in place of each that has only moved with a clock. */
  function rewind(taped: string, live: string): string {
    const words = wordsIn(taped).values()
    return mapWords(live, (word) => {
      const { value: before = '' } = words.next()
      const [from = '', to = ''] = [before, word].map((each) => each.replace(fractionOfSecond, ''))
      return movedWithClock(from, to, { askedAt: recording.startedAt, now }) ? before : word
    })
  }

  function isChance({ path, taped, live }: Pair): boolean {
    if ([taped, live].some((side) => side === undefined || !isScalar(side))) return false
    const field = ['result', ...path].join('.')
    const [before, after] = [asText(taped), asText(live)]
    // The same digits, once as a number and once as text.
    if (before === after) return false
    if (tokenField.test(field) && isToken(before) && isToken(after)) return true
    const readings = /amount|value|balance|price/i.test(`${path.at(-1)}`)
      ? [after]
      : [after, rewind(before, after)]
    return readings.some((text) => discounters.some((each) => each.ofField(field, before, text)))
  }

  return { rewind, isChance }
}
