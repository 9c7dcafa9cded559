import { describe, expect, test, vi } from 'vitest'
import { call, modelKey, ownAppsForFile } from './testing/own-app.ts'

const skills = [{ id: 'app/deep', description: 'Goes deep.', tools: ['stream'], text: 'Dive.' }]
const start = ownAppsForFile({
  anthropic: { kind: 'anthropic' },
  openai: { kind: 'openai' },
  openrouter: { kind: 'openrouter' },
  plain: { secrets: [{ name: 'SLOT', description: '', required: true }] },
  bare: { namespaces: [] },
  named: { preamble: 'Use evm_call, then evm_stage_tx.', namespaces: ['evm-core', 'svm-reads'] },
  skilled: { skills },
})
const errorOf = ({ events }) => events.find(({ type }) => type === 'error')?.message
const noticesOf = ({ events }) => events.filter((e) => e.sender === 'notice').map((e) => e.content)

describe.each(['anthropic', 'openai', 'openrouter'])('%s', (app) => {
  test('every digit goes to the plugin, to the trace and back to the model', async () => {
    const args = `{"wei":1000000000000000001,"most":${2n ** 256n - 1n}}`
    const user = await start(app, { text: 'Looking.', ...call('echo', args) })
    const { events, answer } = await user.ask('Go', { model: 'two' })
    expect(answer).toBe('Done.')
    expect(events.find((event) => event.tool_result).tool_result[1]).toBe(args)
    expect(events.filter((e) => e.content).map((e) => e.content)).toEqual([
      'Go',
      'Looking.',
      'Done.',
    ])
    const [first, second] = user.requests
    expect(first.body.model).toBe('two')
    expect(first.system).toBe(`Echo.\n\nThe user's wallet is ${user.address}, on chain 31337.`)
    expect(first.headers['x-api-key'] ?? first.headers.authorization).toContain(modelKey)
    expect(second.last).toBe(args)
    expect(second.raw.replaceAll('\\', '').split(args)).toHaveLength(3)
  })

  test('bad JSON and an unknown tool fail that call alone', async () => {
    const user = await start(app, { calls: [{ name: 'echo', args: '{"a":' }, { name: 'nope' }] })
    const { result, state } = await user.ask('Go')
    expect(result('echo').error).toBe('The arguments are not a JSON object: {"a":')
    expect(result('nope').error).toMatch(/^There is no tool named nope. The tools are: echo, /)
    expect(user.requests[1].last).toMatch(/not a JSON object.*no tool named nope/s)
    expect(state).toBe('complete')
  })

  test('an answer that breaks off is no answer', async () => {
    const user = await start(app, { text: 'The price is 1,000,000', frames: 3 })
    expect(errorOf(await user.ask('Go'))).toMatch(/^The model could not answer\. Provider failed/)
  })
})

const anthropicError = (type, message) => ({ type: 'error', error: { type, message } })
test.each([
  [
    'anthropic',
    401,
    anthropicError('authentication_error', 'invalid x-api-key'),
    'refused the key. Check THE_KEY',
  ],
  [
    'openai',
    401,
    { error: { message: `Incorrect API key provided: ${modelKey}` } },
    'refused the key',
  ],
  [
    'anthropic',
    400,
    anthropicError('invalid_request_error', 'Your credit balance is too low'),
    'has no credit',
  ],
  ['openai', 429, { error: { message: 'Quota.', code: 'insufficient_quota' } }, 'has no credit'],
  ['openrouter', 402, { error: { message: 'Payment required', code: 402 } }, 'has no credit'],
  ['anthropic', 429, anthropicError('rate_limit_error', 'Slow down'), 'limiting requests (429)'],
  [
    'anthropic',
    400,
    anthropicError('invalid_request_error', 'prompt is too long: 9 > 8'),
    'too long for one',
  ],
  [
    'plain',
    400,
    { error: { message: 'the request exceeds the available context size' } },
    'too long for one',
  ],
  ['plain', 404, { error: { message: 'model not found' } }, 'has no model one'],
  ['plain', 307, {}, 'failed with status 307'],
])('%s: a %i is named, and the next turn works', async (app, status, body, named) => {
  const failure = { status, body, headers: { 'Retry-After-Ms': '1', Location: '/elsewhere' } }
  const user = await start(app, ...Array(status === 429 ? 3 : 1).fill(failure))
  const turn = await user.ask('Go')
  expect(turn.state).toBe('failed')
  expect(errorOf(turn)).toContain(named)
  expect(JSON.stringify(turn.pages)).not.toContain(modelKey)
  expect((await user.ask('Again')).answer).toBe('Done.')
})

test('text streams before the model has finished', async () => {
  const user = await start('plain', {
    text: 'Thinking aloud',
    frames: 2,
    holdOpen: new Promise(() => {}),
  })
  await user.start('Go')
  const { frames } = await user.stream(({ event }) => event === 'message')
  expect(JSON.parse(frames.at(-1).data).message).toMatchObject({
    content: 'Thinkin',
    is_streaming: true,
  })
})

test('a turn ends at its limit of steps', async () => {
  const user = await start('plain', ...Array(20).fill(call('echo')))
  expect(errorOf(await user.ask('Go'))).toContain('The turn took 8 steps')
  expect(user.requests).toHaveLength(8)
})

test('a slow tool shows as running, and Stop leaves a history that a provider accepts', async () => {
  const user = await start('plain', call('wait'))
  const { body } = await user.start('Go')
  await user.stream(({ data }) => data.includes('"tool_update"'))
  await user.request('POST', `${user.chatPath}/interrupt`, { turnId: body.started_turn_id })
  await user.start('Again')
  await vi.waitUntil(() => user.requests[1])
  expect(user.requests[1].last).toBe('The user stopped the turn before this finished.\n\nAgain')
})

test("an asynchronous tool's updates are in the trace, and the model gets its last", async () => {
  const user = await start('plain', call('stream', { done: 2 }))
  const { events } = await user.ask('Go')
  const updates = events.filter(({ type }) => type.startsWith('tool_'))
  expect(updates.map(({ type, result }) => [type, result.done])).toEqual([
    ['tool_update', 1],
    ['tool_complete', 2],
  ])
  expect(user.requests[1].last).toBe('{"done":2}')
})

test('the trace has a long result whole, and the user hears that the model did not', async () => {
  const text = 'x'.repeat(70_000)
  const user = await start('plain', call('echo', { text }))
  const turn = await user.ask('Go')
  expect(turn.result('echo')).toEqual({ text })
  expect(user.requests[1].last.length).toBeLessThan(60_100)
  expect(noticesOf(turn)).toEqual([expect.stringContaining('only the first 60,000 characters')])
})

test('host tools go by the names that the plugin uses, and answer to their others', async () => {
  const user = await start('named', call('evm_get_account_info'), call('svm_get_context'))
  const turn = await user.ask('Go')
  const [{ tools, system }] = user.requests
  expect(tools).toEqual(expect.arrayContaining(['evm_call', 'evm_stage_tx', 'commit_txs']))
  expect(tools).not.toContain('stage_tx')
  expect(turn.result('evm_get_account_info').balance_eth).toBe('100')
  expect(turn.result('svm_get_context').error).toContain('the playground does not')
  expect(system).toContain('lacks the namespace svm-reads')
  expect(noticesOf(turn)).toEqual([expect.stringContaining('lacks the namespace svm-reads')])
})

test('an App with no namespaces gets no host tool', async () => {
  const user = await start('bare', call('stage_tx'))
  expect((await user.ask('Go')).result('stage_tx').error).toContain('There is no tool named')
  expect(user.requests[0].tools).toEqual(['echo', 'wait', 'stream', 'fail'])
})

test("a skill's words and tools come once it is activated", async () => {
  const user = await start(
    'skilled',
    call('stream'),
    call('activate_skills', { skill_ids: ['app/deep'] }),
  )
  expect((await user.ask('Go')).result('stream').error).toContain('Call activate_skills first')
  const seen = user.requests.map(({ tools, system }) => [
    tools.includes('stream'),
    system.includes('Dive.'),
  ])
  expect(seen).toEqual([
    [false, false],
    [false, false],
    [true, true],
  ])
})
