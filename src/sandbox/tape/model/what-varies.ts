import { asText } from '#core/base/json.ts'
import { createDiscounter } from '#core/journeys/compare/discounts.ts'
import { isScalar, type Pair } from './pair-up.ts'

type Span = { startedAt: number; durationMs: number }

const dayMs = 86_400_000
const preciseTime = /(?<![\w.])(\d{10})(?:\.\d{1,9}|\d{6}|\d{9})\b/g
const day = /\b\d{4}-\d\d-\d\d\b(?![T ]\d\d:)/g

/** Puts the times that the discounter does not read into forms that it does. */
function plainTimes(text: string, { startedAt }: Span): string {
  const today = Math.floor(startedAt / dayMs)
  return text
    .replace(preciseTime, (whole, seconds) =>
      Math.abs(seconds * 1000 - startedAt) < 30 * dayMs ? seconds : whole,
    )
    .replace(day, (date) => `${Date.parse(date) / dayMs - today} days from today`)
}

/** Tells what is new on every run from a change. Ask it in the order in which the model was told. */
export function whatVaries(recording: Span) {
  const replay = { startedAt: Date.now(), durationMs: 0 }
  // The App's clock has moved on since, and a replayed chain's has not.
  const clocks = [replay, recording].map((span) => ({
    span,
    discounter: createDiscounter(recording, span),
  }))
  return ({ path, taped, live }: Pick<Pair, 'path' | 'taped' | 'live'>): boolean => {
    if ([taped, live].some((side) => side === undefined || !isScalar(side))) return false
    const field = ['result', ...path].join('.')
    const [before, after] = [asText(taped), asText(live)]
    if (before === after) return false
    return clocks.some(
      ({ span, discounter }) =>
        discounter.ofField(field, before, after) ??
        discounter.ofField(field, plainTimes(before, recording), plainTimes(after, span)),
    )
  }
}
