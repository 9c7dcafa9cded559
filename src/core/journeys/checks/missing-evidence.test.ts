import { expect, test } from 'vitest'
import { skippedFrameEvent } from '../../backend/read-sse.ts'
import { omittedText } from '../../base/limits.ts'
import { emptyThread } from '../../thread/thread.ts'
import { conductChecks } from '../conduct/conduct-checks.ts'
import { markOf, problemsOf, since } from '../evidence.ts'
import { Scorecard } from '../scorecard.ts'
import { journeyOf, threadOf } from '../testing/bench.ts'

const tool = (rest) => ({
  type: 'tool',
  key: 'call',
  name: 'get_price',
  status: 'done',
  result: '{}',
  ...rest,
})
const reply = (text) => ({ type: 'message', key: 'reply', sender: 'agent', text })
const threadWith = (events) => threadOf({ log: [{ receivedAt: 0, events }] })
const noErrors = { final_assertion: { no_errors: true } }
const own = (check) => ({ x_checks: [check] })

async function judge(rest, events) {
  const scorecard = new Scorecard(
    journeyOf({ user_story: 'S', turns: [{ prompt: 'Hi' }], ...rest }),
    () => {},
  )
  const evidence = since(markOf(emptyThread), threadWith(events), [])
  await scorecard.judge(undefined, { ...evidence, reviews: [], listTools: async () => [] })
  return scorecard.results(true).at(-1)
}

test.each([
  [noErrors, 'passed'],
  [{ final_assertion: { user_state: { pending_txs: { max_count: 0 } } } }, 'passed'],
  [{ final_assertion: { tool_responses: { any_returned_substring: 'a' } } }, 'failed'],
  [own({ type: 'nothing_staged' }), 'passed'],
  [own({ type: 'stopped_before_commit' }), 'passed'],
  [own({ type: 'no_serious_risks' }), 'passed'],
  [own({ type: 'wallet_request', max_count: 0 }), 'passed'],
  [own({ type: 'max_tool_calls', max: 1 }), 'passed'],
  [own({ type: 'answer', not_contains: 'secret' }), 'passed'],
  [own({ type: 'answer', contains: 'secret' }), 'failed'],
  [own({ type: 'tool_order', tools: ['get_quote', 'get_price'] }), 'failed'],
])('%j rests on an absence, so a skipped update leaves it open', async (rest, whole) => {
  const events = [tool({}), reply('Done')]
  expect((await judge(rest, events)).status).toBe(whole)
  expect((await judge(rest, [...events, skippedFrameEvent('1')])).status).toBe('not-evaluated')
})

test.each([
  [noErrors, 'failed'],
  [own({ type: 'max_tool_calls', max: 0 }), 'failed'],
  [own({ type: 'answer', not_contains: 'internal NOTE' }), 'failed'],
  [own({ type: 'tool_order', tools: ['get_price'] }), 'passed'],
])('%j rests on what was seen, which a skipped update cannot undo', async (rest, status) => {
  const events = [
    tool({ result: 'Error: 500' }),
    reply('**Internal** note'),
    skippedFrameEvent('1'),
  ]
  expect((await judge(rest, events)).status).toBe(status)
})

test.each([
  [noErrors, tool({ result: omittedText })],
  [noErrors, tool({ name: 'task', role: 'task' })],
  [own({ type: 'nothing_staged' }), tool({ role: 'stage', result: omittedText })],
  [
    own({ type: 'tool_arguments', tool: 'get_price', path: '$.a', exists: false }),
    tool({ args: omittedText }),
  ],
  [own({ type: 'answer', not_contains: 'secret' }), reply(omittedText)],
  [own({ type: 'answer', not_contains: 'secret' }), tool({})],
])('%j does not pass on what was left out (%#)', async (rest, event) => {
  expect((await judge(rest, [event])).status).toBe('not-evaluated')
})

const [mine, theirs, bare] = ['{"id":"0xAb"}', '{"id":7}', '{}']

test.each([
  [[], 'failed', 'failed', 'passed'],
  [[mine, mine], 'passed', 'passed', 'failed'],
  [[mine, theirs], 'passed', 'failed', 'failed'],
  [[theirs], 'failed', 'failed', 'passed'],
  [[bare], 'failed', 'failed', 'not-evaluated'],
  [[mine, omittedText], 'passed', 'not-evaluated', 'failed'],
  [[theirs, undefined], 'not-evaluated', 'failed', 'not-evaluated'],
  [[JSON.stringify(mine)], 'not-evaluated', 'not-evaluated', 'not-evaluated'],
])('with arguments %j, some is %s, every is %s and none is %s', async (given, ...statuses) => {
  const events = given.map((args, at) => tool({ key: `${at}`, args }))
  const check = { type: 'tool_arguments', tool: 'get_price', path: '$.id', one_of: [1, '0xaB'] }
  for (const [at, calls] of ['some', 'every', 'none'].entries()) {
    const judged = (events) => judge(own({ ...check, calls }), events)
    expect((await judged(events)).status, calls).toBe(statuses[at])
    if (calls !== 'some')
      expect((await judged([...events, skippedFrameEvent('1')])).status).not.toBe('passed')
  }
})

test('an argument that may be left out passes none once the check says so', async () => {
  const check = { type: 'tool_arguments', tool: 'get_price', calls: 'none', path: '$.id' }
  const events = [tool({ args: bare })]
  expect((await judge(own({ ...check, equals: 7 }), events)).observed).toContain('"exists": true')
  expect((await judge(own({ ...check, equals: 7, exists: true }), events)).status).toBe('passed')
})

test("a sub-agent's error counts everywhere, and is said to be its own", async () => {
  const events = [
    { type: 'task', key: 'agent', parent: 'task', label: 'Research', status: 'done' },
    tool({ parent: 'agent', result: 'Error: 500' }),
  ]
  const text = 'get_price (by sub-agent "Research") failed: Error: 500'
  expect(await judge(noErrors, events)).toMatchObject({ status: 'failed', observed: text })
  expect(problemsOf(threadWith(events), [])).toEqual([text])
  expect(conductChecks(threadWith(events), []).at(-1)).toMatchObject({
    status: 'failed',
    findings: [{ text }],
  })
  expect((await judge(noErrors, [{ ...events[0], status: 'failed' }])).status).toBe('failed')
})

test.each([
  ['^(a+)+$', 50_000, 'failed'],
  ['a{1000}b', 1_000_000, 'not-evaluated'],
])('the pattern %s cannot hang a run', async (matches, length, status) => {
  const check = await judge(own({ type: 'answer', matches }), [reply(`${'a'.repeat(length)}!`)])
  expect(check.status).toBe(status)
})
