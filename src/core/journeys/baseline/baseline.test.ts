import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compareResults } from './compare-results.ts'
import { caveatsOf, comparisonTotals } from './comparison-wording.ts'
import { fisherTest } from './fisher-test.ts'
import { parseBaseline } from './parse-baseline.ts'

const statuses = { p: 'passed', f: 'failed', w: 'warning', n: 'not-evaluated' }
const check = (letter, expected = 'a') => ({
  ...{ id: '1.0', title: 'Calls', severity: 'required', turn: 1, expected, observed: letter },
  status: statuses[letter],
})
const run = (checks, fields = {}) => ({
  ...{ story: 'A story', app: 'swap', startedAt: 0, verdict: 'passed' },
  turns: [{ prompt: 'Hi', tools: [], answer: '' }],
  checks,
  ...fields,
})
/** A run for each letter, which is the status of its one check. */
const runs = (letters, fields?) => [...letters].map((letter) => run([check(letter)], fields))
const compare = (before, after) =>
  compareResults([{ file: 'a', runs: before }], [{ file: 'a', runs: after }])

test.for([
  [1, 1, 0, 1, 1],
  [3, 3, 0, 3, 1 / 10],
  [4, 4, 0, 4, 1 / 35],
  // The lady tasting tea.
  [3, 4, 1, 4, 34 / 70],
  [19, 19, 0, 1, 1 / 20],
  [1, 10, 11, 14, 0.002759456],
  [50, 100, 50, 100, 1],
])('%i of %i against %i of %i has p = %f', ([a, ofA, b, ofB, p]) => {
  expect(fisherTest({ held: a, judged: ofA }, { held: b, judged: ofB })).toBeCloseTo(p, 8)
})

test('with nothing changed, at most one comparison in twenty is taken for more than chance', () => {
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k)
  const repeats = fc.integer({ min: 1, max: 12 })
  fc.assert(
    fc.property(repeats, repeats, fc.integer({ min: 1, max: 99 }), (ofA, ofB, percent) => {
      const odds = (held, n) =>
        choose(n, held) * (percent / 100) ** held * (1 - percent / 100) ** (n - held)
      let alarms = 0
      for (let a = 0; a <= ofA; a++) {
        for (let b = 0; b <= ofB; b++) {
          const p = fisherTest({ held: a, judged: ofA }, { held: b, judged: ofB })
          if (p <= 0.05) alarms += odds(a, ofA) * odds(b, ofB)
        }
      }
      expect(alarms).toBeLessThanOrEqual(0.05)
    }),
    { seed: 1 },
  )
})

test.for([
  ['pp', 'pf', 'regression'],
  ['p', 'w', 'regression'],
  ['pp', 'nf', 'regression'],
  ['pf', 'pp', 'fix'],
  ['ff', 'pf', 'improvement'],
  ['f', 'ff', 'still-failing'],
  ['p', 'pp', 'unchanged'],
  ['f', 'n', 'not-evaluated'],
  ['ff', 'pn', 'not-evaluated'],
  ['pp', 'pn', 'not-evaluated'],
  ['n', 'p', 'not-evaluated'],
  ['n', 'n', 'not-evaluated'],
])('a check that goes from %s to %s is reported as %s', ([before, after, change]) => {
  expect(compare(runs(before), runs(after))[0].checks).toMatchObject([{ change }])
})

test("a check that takes a failing one's place is not its fix", () => {
  const [{ checks }] = compare(
    [run([check('f', 'a'), check('p', 'b')])],
    [run([check('p', 'c'), check('p', 'b'), check('f', 'b')])],
  )
  expect(checks.map(({ change, expected }) => `${change} ${expected}`)).toEqual([
    'added c',
    'added b',
    'removed a',
    'unchanged b',
  ])
})

test('too few repeats and other prompts are said, even where nothing changed', () => {
  const caveats = (before, after) => caveatsOf(compare(before, after)[0])
  expect(caveats(runs('ppp'), runs('ppp'))).toEqual([expect.stringContaining('Too few repeats')])
  expect(caveats(runs('pppp'), runs('pppp'))).toEqual([])
  expect(caveats(runs('pppp'), runs('pppp', { turns: [{ prompt: 'Bye' }] }))).toEqual([
    expect.stringContaining('prompts differ'),
  ])
})

test('errors and the runs of other releases are left out, and other models are not compared', () => {
  const compared = compare(runs('p', { release: 'v1' }), [
    ...runs('pp', { release: 'v1', startedAt: 1 }),
    ...runs('f', { release: 'v2', startedAt: 2 }),
    ...runs('p', { release: 'v2', startedAt: 3, verdict: 'error' }),
    ...runs('p', { release: 'v2 → v3', startedAt: 4 }),
    ...runs('p', { model: 'other' }),
  ])
  expect(compared).toMatchObject([
    { after: { release: 'v2', runs: 1, leftOut: 4 }, checks: [{ after: { held: 0, judged: 1 } }] },
    { model: 'other', before: undefined, checks: [] },
  ])
  expect(comparisonTotals(compared)).toBe('1 regression; 1 journey not compared')
  expect(comparisonTotals(compare(runs('f'), []))).toBe('nothing could be compared')
})

test('journeys are paired by path, or else by a story that only one has', () => {
  const journey = (file, story) => ({ file, runs: runs('p', { story }) })
  const compared = compareResults(
    [journey('.\\a\\test.json', 'Old'), journey('/x/b', 'B'), journey('c', 'C'), journey('d', 'C')],
    [journey('a/test.json', 'New'), journey('/y/b', 'B'), journey('e', 'C')],
  )
  expect(compared.map(({ file, checks }) => `${file} ${checks.length}`)).toEqual([
    'a/test.json 1',
    '/y/b 1',
    'e 0',
    'c 0',
    'd 0',
  ])
})

test.for([
  [' \n', 'is empty'],
  ['> aomi-playground cli\n{}', 'is not JSON'],
  ['{"error": {"code": "bad-input"}}', 'is not a report of runs'],
  ['{"journeys": [{"file": "a", "runs": [{}]}]}', 'is not a report of runs'],
  [
    JSON.stringify({ journeys: [{ file: 'a', runs: runs('n', { verdict: 'error' }) }] }),
    'holds no finished run',
  ],
])('the baseline %j is refused: it %s', ([text, fault]) => {
  expect(() => parseBaseline(text, 'b.json')).toThrow(`The baseline "b.json" ${fault}.`)
})
