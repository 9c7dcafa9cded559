import { plural } from '../../base/format.ts'
import {
  type CheckComparison,
  changes,
  type JourneyComparison,
  type Side,
  significance,
} from './compare-results.ts'
import type { Tally } from './fisher-test.ts'

export const changeWords: Record<CheckComparison['change'], string> = {
  regression: 'Regression',
  fix: 'Fixed',
  improvement: 'Improved',
  'still-failing': 'Still failing',
  'not-evaluated': 'Not evaluated',
  added: 'Added',
  removed: 'Removed',
  unchanged: 'Unchanged',
}

export function comparisonTotals(comparisons: readonly JourneyComparison[]): string {
  const checks = comparisons.flatMap(({ checks }) => checks)
  if (checks.length === 0) return 'nothing could be compared'
  const counts = changes.flatMap((change) => {
    const { length } = checks.filter((check) => check.change === change)
    if (change === 'regression') return plural(length, 'regression')
    return length > 0 ? `${length} ${changeWords[change].toLowerCase()}` : []
  })
  const apart = comparisons.filter(({ before, after }) => !before || !after).length
  return counts.join(', ') + (apart > 0 ? `; ${plural(apart, 'journey')} not compared` : '')
}

export const comparisonTitle = ({ file, model }: JourneyComparison) =>
  model ? `${file} (${model})` : file

function sideText(side: Side | undefined): string {
  if (!side) return 'no finished run'
  const { app, release, runs, leftOut } = side
  const others = leftOut > 0 ? ` (${leftOut} left out as errors or of other releases)` : ''
  return `${app}, release ${release ?? 'unknown'}, ${plural(runs, 'run')}${others}`
}

export const sidesOf = ({ before, after }: JourneyComparison) =>
  [
    ['Before', sideText(before)],
    ['Now', sideText(after)],
  ] as const

export function caveatsOf({ before, after, ...journey }: JourneyComparison): string[] {
  return [
    (!before || !after) && 'Not compared.',
    journey.hasOtherPrompts &&
      "The prompts differ from the baseline's, which may explain a change.",
    journey.hasTooFewRepeats &&
      'Too few repeats to tell a change from chance. Use --repeat 4 or more on both sides.',
  ].filter((caveat) => caveat !== false)
}

/** Such as "held 3/4, 1 not evaluated". */
export function tallyText(tally: Tally | undefined, side: Side | undefined): string {
  if (!tally || !side) return 'no such check'
  if (tally.judged === 0) return 'not evaluated'
  const missed = side.runs - tally.judged
  return `held ${tally.held}/${tally.judged}${missed > 0 ? `, ${missed} not evaluated` : ''}`
}

export function chanceOf({ p }: CheckComparison) {
  if (p === undefined) return undefined
  return {
    words: p > significance ? 'Could be chance' : 'Unlikely to be chance',
    figure: p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toFixed(3))}`,
  }
}
