import { markup } from '../../base/markup.ts'
import type { CardSummary } from '../../review/card-summary.ts'
import { riskLines } from '../../review/risk-lines.ts'
import { costText, tokensText } from '../../thread/model/usage.ts'
import type { JourneyComparison } from '../baseline/compare-results.ts'
import type { CheckResult, JourneyRun, TurnRecord } from '../run.ts'
import { comparisonSection } from './html-comparison.ts'
import { badge, table } from './html-parts.ts'
import { type JourneyResult, overallVerdict, usageOfResults } from './journey-result.ts'
import { reportStyle } from './report-style.ts'
import { misfitTexts, replayCaveat } from './tape-wording.ts'
import {
  callsTitle,
  checkTitle,
  gridOf,
  runFacts,
  runVariant,
  totalsText,
  verdictWords,
} from './wording.ts'

const policy = markup`default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`

function checkRow(check: CheckResult) {
  const cells = [checkTitle(check), check.expected, check.observed].map(
    (text) => markup`<td class="text">${text}</td>`,
  )
  const sides = [check.tools?.expected, check.tools?.chosen].map(
    (tools = []) =>
      markup`<td class="text">${tools.map(({ name, description }) => markup`<p><strong>${name}</strong>\n${description}</p>`)}</td>`,
  )
  const compared =
    check.tools && markup`<tr><td></td><td class="muted">Tool descriptions</td>${sides}</tr>`
  return markup`<tr><td>${badge(check.status, verdictWords[check.status])}</td>${cells}</tr>${compared}\n`
}

function turnPart({ prompt, tools, answer }: TurnRecord, index: number) {
  return markup`<div class="part"><h3>Turn ${index + 1}</h3><dl>
<dt>User</dt><dd>${prompt}</dd>
<dt>Tools</dt><dd>${tools.join(', ') || 'none'}</dd>
<dt>App</dt><dd>${answer || '(no answer)'}</dd>
</dl></div>\n`
}

function reviewPart(review: CardSummary) {
  const lines = riskLines(review).map((line) => markup`<li class="text">${line}</li>`)
  return markup`<div class="part"><h3>Request (${review.state})</h3><p class="text">${review.headline}</p>${lines.length > 0 && markup`<ul>${lines}</ul>`}</div>\n`
}

function callsPart(run: JourneyRun) {
  const rows = (run.calls ?? []).map(
    ({ name, status, args = '(not sent)', result = '(none)' }) =>
      markup`<tr><td class="text">${name}${status !== 'done' && markup` ${badge(status, status)}`}</td><td class="text data">${args}</td><td class="text data">${result}</td></tr>\n`,
  )
  return rows.length > 0 && table([callsTitle(run), 'Arguments', 'Result'], rows)
}

function runCard(run: JourneyRun, _index: number, runs: JourneyRun[]) {
  const { verdict, story, error, problems, checks, turns, reviews = [] } = run
  const notices = [
    ...(error ? [[error.message, error.hint, error.detail].filter(Boolean).join(' ')] : []),
    ...misfitTexts(run),
    ...problems,
  ]
  const caveat = replayCaveat(run)
  const isClean =
    notices.length === 0 &&
    !run.tape?.carried &&
    !reviews.some(({ risks }) => risks.some(({ level }) => level === 'serious')) &&
    checks.every(({ status }) => status === 'passed')
  const facts = [runVariant(run, runs), runFacts(run)].filter(Boolean).join(' · ')
  return markup`<details class="card"${!isClean && markup` open`}>
<summary>${badge(verdict, verdictWords[verdict])} <strong>${story}</strong> <span class="muted">${facts}</span></summary>
${notices.map((notice) => markup`<div class="part text warning">${notice}</div>`)}
${caveat && markup`<div class="part text muted">${caveat}</div>`}
${checks.length > 0 && table(['Result', 'Check', 'Expected', 'Observed'], checks.map(checkRow))}
${reviews.map(reviewPart)}${turns.map(turnPart)}${callsPart(run)}</details>\n`
}

function journeySection({ file, runs, notRun }: JourneyResult) {
  const reason =
    notRun &&
    markup`<div class="card part text">${badge(notRun.kind, verdictWords[notRun.kind])} ${notRun.reason}</div>`
  return markup`<section><h2>${file}</h2>${reason}${runs.map(runCard)}</section>\n`
}

function textTable([header = [], ...rows]: string[][]) {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)
  return markup`<div class="card">${table(header, body)}</div>`
}

function gridSection(results: readonly JourneyResult[]) {
  const grid = gridOf(results)
  return (
    grid &&
    markup`<section><h2>Repeats and models</h2>${textTable(grid)}
<p class="muted">Pass rates count judged runs alone. Time and tool calls are medians.</p></section>`
  )
}

function usageSection(results: readonly JourneyResult[]) {
  const rows = usageOfResults(results).map((usage) => [
    usage.model,
    String(usage.steps),
    tokensText(usage),
    costText(usage),
  ])
  return (
    rows.length > 0 &&
    markup`<section><h2>Tokens and cost</h2>${textTable([['Model', 'Steps', 'Tokens', 'Cost'], ...rows])}</section>`
  )
}

/** One file that runs no script and makes no request. */
export function htmlReport(
  results: readonly JourneyResult[],
  {
    smokeTable,
    comparisons,
  }: { smokeTable?: string[][]; comparisons?: JourneyComparison[] | undefined } = {},
): string {
  const title = smokeTable ? 'Smoke test' : 'Journeys'
  const verdict = overallVerdict(results)
  const [first] = results.flatMap(({ runs }) => runs)
  const started = first && new Date(first.startedAt).toISOString().slice(0, 16).replace('T', ' ')
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: ${totalsText(results)}</title>
${reportStyle}
</head>
<body><main>
<h1>${title} ${badge(verdict, verdictWords[verdict])}</h1>
<p class="muted">${totalsText(results)}${first && ` · protocol ${first.protocol} · ${started} UTC`}</p>
${comparisons && comparisonSection(comparisons)}
${smokeTable ? textTable(smokeTable) : gridSection(results)}${usageSection(results)}
${results.map(journeySection)}</main></body>
</html>
`.source
}
