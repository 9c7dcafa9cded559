import { mapLeaves } from './map-leaves.ts'
import { leavesOf } from './messages.ts'

const minute = 60_000
const hour = 60 * minute
const day = 24 * hour
/** A number further than this from the clock is not taken for a time. */
const reach = 10 * 366 * day
/** A replay waits for no model, so its clocks are a little behind where the tape's were. */
const slack = 5 * minute

export const isoTime = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?/
const wholeIsoTime = new RegExp(`^${isoTime.source}$`)
const nanosPerUnit: Record<number, bigint> = { 10: 10n ** 9n, 13: 10n ** 6n, 16: 1000n, 19: 1n }

/** The moments at which a request was made for the tape, and is made now. */
export type Clocks = { askedAt: number; now: number }

/** Reads a date, or seconds, milliseconds, microseconds or nanoseconds since 1970. */
function readTime(text: string, near: number): number | undefined {
  const nanos = /^\d+$/.test(text) && nanosPerUnit[text.length]
  let time = Number.NaN
  if (nanos) time = Number((BigInt(text) * nanos) / 10n ** 6n)
  else if (wholeIsoTime.test(text))
    time = Date.parse(`${text.slice(0, 19).replace(' ', 'T')}${text.length > 10 ? 'Z' : ''}`)
  return Math.abs(time - near) < reach ? time : undefined
}

/** Writes a later time in the same form. */
function later(text: string, time: number, seconds: number): string {
  const nanos = /^\d+$/.test(text) && nanosPerUnit[text.length]
  if (nanos) return String(BigInt(text) + (BigInt(seconds) * 10n ** 9n) / nanos)
  const moved = new Date(time + seconds * 1000).toISOString()
  return text.length > 10
    ? `${moved.slice(0, 10)}${text[10]}${moved.slice(11, 19)}${text.slice(19)}`
    : moved.slice(0, 10)
}

/**
 * Whether a value has moved just as a clock has: the machine's, or the chain's, which a replay sets
 * back. An amount that only looks like a time does not, and neither does a deadline made longer.
 */
export function movedWithClock(taped: string, live: string, { askedAt, now }: Clocks): boolean {
  const [before, after] = [readTime(taped, askedAt), readTime(live, now)]
  if (before === undefined || after === undefined) return false
  const rounding = [day, hour].find((unit) => before % unit === 0 && after % unit === 0) ?? 0
  const moved = after - before
  return Math.abs(moved - (now - askedAt)) < Math.max(rounding, slack) || Math.abs(moved) < slack
}

const endName = /expir|deadline|valid_?(to|until|before|through)|good_?(til|until)/i
const momentName = /^(ts|now)$|time|updated|_at$/i
const camelMomentName = /[a-z]At$/
const signatureName = /sig(nature)?s?$/i

/**
 * Makes an answer as fresh as it was, since an App holds a quote against the machine's clock. An
 * answer that is signed keeps its times. `moved` keeps one time the same in every answer of a run.
 */
export function freshen(
  json: unknown,
  { askedAt, now }: Clocks,
  moved: Map<string, string>,
): unknown {
  if (leavesOf(json).some(({ name, value }) => signatureName.test(name) && value.length >= 64)) {
    return json
  }
  const seconds = Math.floor((now - askedAt) / 1000)
  return mapLeaves(json, (value, name) => {
    const isEnd = endName.test(name)
    if (!isEnd && !momentName.test(name) && !camelMomentName.test(name)) return value
    const time = readTime(value, askedAt)
    if (time === undefined || time < askedAt - day || (!isEnd && time > askedAt + hour))
      return value
    if (!moved.has(value)) moved.set(value, later(value, time, seconds))
    return moved.get(value) ?? value
  })
}
