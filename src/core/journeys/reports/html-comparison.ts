import { markup } from '../../base/markup.ts'
import type { CheckComparison, JourneyComparison } from '../baseline/compare-results.ts'
import {
  caveatsOf,
  chanceOf,
  changeWords,
  comparisonTitle,
  comparisonTotals,
  sidesOf,
  tallyText,
} from '../baseline/comparison-wording.ts'
import { badge, table } from './html-parts.ts'
import { checkTitle } from './wording.ts'

const tones: Partial<Record<CheckComparison['change'], string>> = {
  regression: 'failed',
  fix: 'passed',
  improvement: 'warning',
  'still-failing': 'warning',
}

const aside = (text: string | undefined) => text && markup`<div class="muted">${text}</div>`

function changeRow(check: CheckComparison, { before, after }: JourneyComparison) {
  const chance = chanceOf(check)
  return markup`<tr><td>${badge(tones[check.change] ?? '', changeWords[check.change])}</td>
<td class="text">${checkTitle(check)}${aside(`Expected: ${check.expected}`)}${aside(check.observed && `Observed: ${check.observed}`)}</td>
<td class="tally">${tallyText(check.before, before)}</td><td class="tally">${tallyText(check.after, after)}</td>
<td class="tally">${chance?.words}${aside(chance?.figure)}</td></tr>\n`
}

function journeyCard(journey: JourneyComparison) {
  const rows = journey.checks
    .filter(({ change }) => change !== 'unchanged')
    .map((check) => changeRow(check, journey))
  const sides = sidesOf(journey).map(([name, text]) => markup`<dt>${name}</dt><dd>${text}</dd>`)
  return markup`<div class="card"><div class="part"><p class="text"><strong>${comparisonTitle(journey)}</strong></p><dl>${sides}</dl></div>
${caveatsOf(journey).map((caveat) => markup`<div class="part warning">${caveat}</div>`)}
${rows.length > 0 && table(['Change', 'Check', 'Before', 'Now', 'Chance'], rows)}</div>\n`
}

export function comparisonSection(comparisons: readonly JourneyComparison[]) {
  return markup`<section><h2>Against the baseline: ${comparisonTotals(comparisons)}</h2>${comparisons.map(journeyCard)}</section>\n`
}
