import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeRun } from './describe-run.ts'
import { htmlReport } from './html-report.ts'
import { overallVerdict } from './journey-result.ts'
import { junitReport } from './junit-report.ts'
import { gridOf } from './wording.ts'

const statuses = { passed: 'passed', failed: 'failed', unjudged: 'not-evaluated' }

function run(verdict, text = 'text') {
  const check = { id: '1.0', turn: 1, severity: 'required', title: text }
  return {
    story: text,
    app: text,
    model: text,
    protocol: 'g2',
    startedAt: 0,
    durationMs: 1500,
    verdict,
    error: verdict === 'error' ? { message: text, hint: text, detail: text } : undefined,
    checks: [
      { ...check, status: statuses[verdict] ?? 'not-evaluated', expected: text, observed: text },
    ],
    turns: [{ prompt: text, tools: [text], answer: text }],
    problems: [text],
    reviews: [{ state: 'Ready', headline: text, steps: [], risks: [{ level: 'serious', text }] }],
    toolCalls: 2,
    calls: [{ name: text, status: 'failed', args: text, result: text }],
    usage: [{ model: text, steps: 1, uncountedSteps: 1, unpricedSteps: 1 }],
    log: [],
  }
}

const everyOutcome = (text) => [
  { file: text, runs: ['passed', 'failed', 'unjudged', 'error'].map((kind) => run(kind, text)) },
  { file: text, runs: [], notRun: { kind: 'draft', reason: text } },
  { file: text, runs: [], notRun: { kind: 'error', reason: text } },
]

test.for([
  ['JUnit', junitReport],
  ['HTML', htmlReport],
])('no text changes the structure of the %s report, or makes it invalid', ([, report]) => {
  const tagsOf = (document) => document.replace(/="[^"<>]*"/g, '').match(/<[^<>]*>|[<>]/g)
  const plain = tagsOf(report(everyOutcome('text')))
  const parts = ['<script>', '"', "'", '&', ']]>', '\0', '\x1b', '\ud800', '\udc00', '\uffff', '\n']
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { minLength: 1 }), (chosen) => {
      const document = report(everyOutcome(chosen.join('')))
      expect(tagsOf(document)).toEqual(plain)
      expect(document).not.toMatch(/[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|&(?!#\d+;)/u)
    }),
    { seed: 1 },
  )
})

test('JUnit tells failures, errors and drafts apart, and an unjudged run is not green', () => {
  const report = junitReport(everyOutcome('text'))
  expect(report).toContain('tests="6" failures="1" errors="3" skipped="1" time="6.000"')
  expect(report.match(/<(system-out|failure|error type="\w+"|skipped)/g)).toEqual([
    '<system-out',
    '<failure',
    '<error type="unjudged"',
    '<error type="error"',
    '<skipped',
    '<error type="error"',
  ])
})

test('the grid counts errors apart from the pass rate, and names flaky checks', () => {
  expect(gridOf(everyOutcome('a')).slice(1)).toEqual([
    ['a', 'a', '50% (1/2)', '1', '1', '1.5 s', '2', 'Turn 1: a'],
  ])
})

test.for([
  [['passed', 'passed'], 'passed'],
  [['passed', 'unjudged'], 'unjudged'],
  [['passed', 'error'], 'error'],
  [['error', 'failed'], 'failed'],
  [[], 'error'],
])('%j is %s overall', ([verdicts, overall]) => {
  expect(overallVerdict([{ file: 'a', runs: verdicts.map((kind) => run(kind)) }])).toBe(overall)
})

test("a pass shows its problems, and an App's text cannot begin a line", () => {
  expect(describeRun(run('passed', 'Reverted'))).toBe(
    'Problem: Reverted\nRequest (Ready): Reverted\n  - Serious risk: Reverted',
  )
  expect(describeRun(run('failed', 'a\n::error::b\r::error::c'))).not.toMatch(/^\s*::/m)
})
