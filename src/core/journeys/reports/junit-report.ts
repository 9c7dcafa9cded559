import { markup } from '../../base/markup.ts'
import type { ModelUsage } from '../../thread/model/usage.ts'
import type { JourneyRun } from '../run.ts'
import { describeCalls, describeRun } from './describe-run.ts'
import { countResults, type JourneyResult, usageOfResults } from './journey-result.ts'
import { checkTitle, runVariant } from './wording.ts'

const time = (runs: JourneyRun[]) =>
  (runs.reduce((total, { durationMs }) => total + durationMs, 0) / 1000).toFixed(3)

function totals(results: readonly JourneyResult[]) {
  const { passed, failed, unjudged, errors, drafts, skipped = 0 } = countResults(results)
  const tests = passed + failed + unjudged + errors + drafts + skipped
  return markup`tests="${tests}" failures="${failed}" errors="${unjudged + errors}" skipped="${drafts + skipped}" time="${time(results.flatMap(({ runs }) => runs))}"`
}

function outcome(run: JourneyRun) {
  const details = [describeRun(run), describeCalls(run)].filter(Boolean).join('\n')
  const titles = (wanted: string) =>
    run.checks
      .filter(({ status, severity }) => status === wanted && severity === 'required')
      .map(checkTitle)
      .join('; ')
  switch (run.verdict) {
    case 'passed':
      return details && markup`<system-out>${details}</system-out>`
    case 'failed':
      return markup`<failure type="failed" message="${titles('failed')}">${details}</failure>`
    // CI services show a skipped test as green, and a run that was not judged has not passed.
    case 'unjudged':
      return markup`<error type="unjudged" message="${run.tape?.misfits[0]?.what ?? `Not evaluated: ${titles('not-evaluated')}`}">${details}</error>`
    default:
      return markup`<error type="error" message="${run.error?.message}">${details}</error>`
  }
}

/** Kept out of a case's name, by which CI services follow it from one release to the next. */
function properties({ release, usage = [] }: Pick<JourneyRun, 'release' | 'usage'>) {
  const all = [...(release ? [['release', release]] : []), ...usage.flatMap(usageProperties)]
  const tags = all.map(([name, value]) => markup`<property name="${name}" value="${value}"/>`)
  return tags.length > 0 && markup`<properties>${tags}</properties>`
}

function usageProperties({ model, tokens, costUsd, uncountedSteps, unpricedSteps }: ModelUsage) {
  return Object.entries({
    'tokens.input': tokens?.input,
    'tokens.cached': tokens?.cached,
    'tokens.output': tokens?.output,
    uncountedSteps,
    costUsd: costUsd?.toFixed(9),
    unpricedSteps,
  }).map(([name, value = 'unknown']) => [`${model}.${name}`, value])
}

function testCases({ file, runs, notRun }: JourneyResult) {
  if (notRun) {
    const { kind, reason } = notRun
    const body =
      kind !== 'error'
        ? markup`<skipped message="${reason}"/>`
        : markup`<error type="error" message="${reason.split('\n')[0]}">${reason}</error>`
    return markup`    <testcase classname="${file}" name="${file}" time="0">${body}</testcase>\n`
  }
  return runs.map((run) => {
    const variant = runVariant(run, runs)
    const name = `${run.story || file}${variant && ` (${variant})`}`
    return markup`    <testcase classname="${file}" name="${name}" time="${time([run])}">${properties(run)}${outcome(run)}</testcase>\n`
  })
}

/** A suite for each file, and a test case for each run. */
export function junitReport(results: readonly JourneyResult[]): string {
  const suites = results.map(
    (result) =>
      markup`  <testsuite name="${result.file}" ${totals([result])}>${properties({ usage: usageOfResults([result]) })}\n${testCases(result)}  </testsuite>\n`,
  )
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Aomi journeys" ${totals(results)}>
${suites}</testsuites>
`.source
}
