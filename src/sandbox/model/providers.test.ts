import { describe, expect, test, vi } from 'vitest'
import { resumePrompt } from '#core/thread/model-failure.ts'
import { randomAddress } from '../testing/visitor.ts'
import { call, modelKey, ownAppsForFile } from './testing/own-app.ts'

const providers = {
  anthropic: { kind: 'anthropic', models: ['claude-sonnet-5-5', 'claude-haiku-4-5'] },
  openai: { kind: 'openai', models: ['gpt-5.5', 'gpt-6.1-terra'] },
  openrouter: { kind: 'openrouter', models: ['anthropic/claude-sonnet-5.5', 'anthropic/claude-2'] },
  deepseek: { models: ['deepseek', 'deepseek-2'] },
  groq: { models: ['groq', 'groq-2'] },
  gemini: { models: ['gemini', 'gemini-2'] },
}
const flattened = { name: 'pick', description: 'Picks.', parameters: { oneOf: [] } }
const start = ownAppsForFile({
  ...providers,
  local: {},
  unverified: { kind: 'openai', models: ['gpt-6-unverified'] },
  slow: { timeoutSeconds: 0.3 },
  patient: { timeoutSeconds: 900 },
  gone: { kind: 'openai', models: ['gpt-5-retired'] },
  ...Object.fromEntries(
    ['anthropic', 'openai', 'openrouter'].map((kind) => [
      `${kind}-choice`,
      { kind, tools: [{ ...flattened, name: 'fine', parameters: {} }, flattened] },
    ]),
  ),
})

const errorOf = ({ events }) => events.find(({ type }) => type === 'error')?.message
const noticesOf = ({ events }) => events.filter((e) => e.sender === 'notice').map((e) => e.content)
const refused = (status, message, more = {}) => ({
  ...{ status, body: { type: 'error', error: { type: 'error', message, ...more } } },
  headers: { 'Retry-After-Ms': '1', Location: '/elsewhere' },
})
const thinking = (reply) => ({ reasoning: 'I should think.', ...reply })
const pay = () => [
  thinking(call('stage_tx', { to: randomAddress(), value: '5', description: 'Pay', data: '0x' })),
  thinking(call('commit_txs', { tx_ids: [1] })),
]

async function stop(user, { body }) {
  await user.request('POST', `${user.chatPath}/interrupt`, { turnId: body.started_turn_id })
  await user.readTurn()
}

describe.each(Object.keys(providers))('%s', (app) => {
  test('a turn of two tools goes on with its reasoning, and with every digit', async () => {
    const args = `{"most":${2n ** 256n - 1n},"wei":1000000000000000001}`
    const user = await start(
      app,
      thinking({ text: 'Looking.', ...call('echo', args) }),
      thinking({ calls: [{ name: 'echo' }, { name: 'get_account_info' }] }),
      thinking({ text: 'Found.' }),
    )
    const { events } = await user.ask('Go')
    expect(user.refusals).toEqual([])
    expect(events.find((event) => event.tool_result).tool_result[1]).toBe(args)
    const said = events.filter((e) => e.content).map((e) => e.content)
    expect(said).toEqual(['Go', 'Looking.', 'Found.'])
    const [first, second] = user.requests
    expect(first.system).toBe(`Echo.\n\nThe user's wallet is ${user.address}, on chain 31337.`)
    expect(first.key).toBe(modelKey)
    expect(second.raw.replaceAll('\\', '').split(args)).toHaveLength(3)

    const steps = user.modelSteps()
    expect(steps.map(({ state, reasoning }) => [state, reasoning])).toEqual(
      ['called-tools', 'called-tools', 'answered'].map((state) => [state, 'I should think.']),
    )
    expect(steps[1].added).toEqual([{ from: 'tool', name: 'echo', text: args }])
    expect(steps[2].tokens.cached).toBe(steps[1].tokens.input)
  })

  test('the thread goes on when its wallet, and then its model, changes', async () => {
    const turn = () => [thinking(call('echo')), thinking({ text: 'Done.' })]
    const user = await start(app, ...turn(), ...turn(), ...turn())
    await user.ask('One')
    const other = { userState: { evm: { address: randomAddress() } } }
    expect((await user.ask('Two', other)).state).toBe('complete')
    const model = providers[app].models[1]
    expect((await user.ask('Three', { ...other, model })).state).toBe('complete')
    expect(user.requests.at(-1).body.model).toBe(model)
  })

  test('a request that was stopped, in a tool or in a reply, is withdrawn', async () => {
    const user = await start(
      app,
      thinking({ calls: [{ name: 'wait' }, { name: 'echo' }] }),
      thinking({ text: 'Sending it now', frames: -1, holdOpen: new Promise(() => {}) }),
    )
    const first = await user.start('Tip 5 ETH')
    await vi.waitUntil(() => user.modelSteps()[0]?.state === 'called-tools')
    await stop(user, first)
    const second = await user.start('Tip 6 ETH')
    await vi.waitUntil(() => user.modelSteps()[1]?.text === 'Sending it now')
    await stop(user, second)
    expect((await user.ask('Hello')).answer).toBe('Done.')

    const withdrawn = 'The user stopped the turn above.*withdrawn'
    expect(user.refusals).toEqual([])
    expect(user.requests[1].last).toMatch(
      new RegExp(`^The turn was stopped while.*not run.*${withdrawn}.*Tip 6 ETH$`, 's'),
    )
    expect(user.requests[2].last).toMatch(new RegExp(`^\\[\\[SYSTEM: ${withdrawn}.*Hello$`, 's'))
    expect(user.requests[2].raw).toContain('Sending it now')
    expect(user.modelSteps()[1].state).toBe('stopped')
  })

  test('sending again resumes a failed turn, and a failed follow-up', async () => {
    const noCredit = refused(402, 'Pay up')
    const user = await start(app, ...pay(), noCredit, { text: 'Sign it.' }, noCredit)
    const failed = await user.ask('Pay')
    expect(errorOf(failed)).toMatch(/no credit \(Pay up\)\. Add some, then send again\.$/)
    expect(await user.ask('Pay')).toMatchObject({ answer: 'Sign it.', tools: [] })
    expect(user.requests[3].raw).toBe(user.requests[2].raw)

    await user.sign(failed.commits[0])
    expect((await user.readTurn()).state).toBe('failed')
    expect((await user.ask(resumePrompt)).answer).toBe('Done.')
    expect(user.requests[5].raw).toBe(user.requests[4].raw)
    expect(user.refusals).toEqual([])
  })

  test('bad JSON and an unknown tool fail that call alone', async () => {
    const user = await start(app, { calls: [{ name: 'echo', args: '{"a":' }, { name: 'nope' }] })
    const { result, state } = await user.ask('Go')
    expect(result('echo').error).toBe('The arguments are not a JSON object: {"a":')
    expect(result('nope').error).toMatch(/^There is no tool named nope. The tools are: echo, /)
    expect(state).toBe('complete')
  })

  test('a reply that breaks off, is cut off, is filtered or is empty is no answer', async () => {
    const flawed = [
      [{ text: 'The price is 1,000,000', frames: 4 }, 'Provider failed'],
      [{ text: 'The price is', ending: 'length', ...call('echo') }, 'was cut off at its limit'],
      [{ ending: 'content_filter' }, 'Provider filtered the reply'],
      [thinking({}), 'thought, and then gave an empty reply'],
    ]
    const user = await start(app, ...flawed.map(([reply]) => reply))
    for (const [, reason] of flawed) {
      const turn = await user.ask(reason)
      expect(turn).toMatchObject({ state: 'failed', tools: [] })
      expect(errorOf(turn)).toMatch(new RegExp(`^The model could not answer\\. .*${reason}`))
    }
    expect((await user.ask('Hello')).answer).toBe('Done.')
    expect(user.requests.at(-1).last).toContain('The turn above failed')
  })
})

test.each([
  [
    'anthropic',
    refused(401, 'invalid x-api-key'),
    'refused the key',
    'Check THE_KEY, then restart.',
  ],
  ['openai', refused(401, `Incorrect key: ${modelKey}`), 'refused the key', 'then restart.'],
  ['openai', refused(403, 'Country not supported'), '403 (Country not supported)', 'URL.'],
  ['anthropic', refused(400, 'Your credit balance is too low'), 'has no credit', 'send again.'],
  ['openai', refused(429, 'Quota.', { code: 'insufficient_quota' }), 'no credit', 'send again.'],
  ['anthropic', refused(400, 'prompt is too long: 9 > 8'), 'too long for claude', 'context.'],
  ['local', refused(400, 'exceeds the available context size'), 'too long for one', 'context.'],
  ['openrouter', refused(404, 'No endpoints support tool use'), 'support tool use', 'URL.'],
  ['local', refused(307, 'Moved'), 'status 307', 'URL.'],
])('%s: %j is named, and not asked again', async (app, failure, named, advice) => {
  const user = await start(app, failure)
  const turn = await user.ask('Go')
  expect(errorOf(turn)).toContain(named)
  expect(errorOf(turn).slice(-advice.length)).toBe(advice)
  expect(JSON.stringify(turn.pages)).not.toContain(modelKey)
  expect(user.requests).toHaveLength(1)
})

test('a kept connection that the server had closed costs no retry', async () => {
  const user = await start('local', call('echo'), { hangUp: true })
  const turn = await user.ask('Go')
  expect([turn.answer, noticesOf(turn)]).toEqual(['Done.', []])
})

test('each retry is told of, and the third try is the last', async () => {
  const busy = refused(529, 'Overloaded')
  const user = await start('anthropic', busy, { text: 'Here.' }, busy, busy, busy)
  const once = await user.ask('Go')
  expect(once.answer).toBe('Here.')
  expect(noticesOf(once)).toEqual([
    'Provider failed with status 529 (Overloaded). Asking again in 1 s: try 2 of 3.',
  ])
  const thrice = await user.ask('More')
  expect(noticesOf(thrice)).toHaveLength(2)
  expect(errorOf(thrice)).toMatch(/\(Overloaded\)\. Send again\.$/)
})

test.each([
  ['before its answer', () => new Promise(() => {})],
  ['in its answer', { text: 'The price', frames: 2, holdOpen: new Promise(() => {}) }],
])('a model that stalls %s is given up on', async (_, reply) => {
  const user = await start('slow', reply)
  expect(errorOf(await user.ask('Go'))).toMatch(/one sent nothing for 0.3 s.*--model-timeout/)
})

test('a model that is given longer than Node would wait still answers', async () => {
  const user = await start('patient', call('echo'))
  expect((await user.ask('Go')).answer).toBe('Done.')
})

test('an organisation that may have no summaries still gets its answer', async () => {
  const user = await start('unverified', thinking(call('echo')))
  expect((await user.ask('Go')).answer).toBe('Done.')
  expect(user.refusals).toEqual([expect.stringContaining('must be verified')])
})

test('a model that is gone names those that are there', async () => {
  const user = await start('gone')
  expect(errorOf(await user.ask('Go'))).toMatch(/has no model gpt-5-retired.* It lists .*gpt-5\.5/)
})

test.each(['anthropic', 'openai', 'openrouter'])('%s: a refused tool is named', async (kind) => {
  const user = await start(`${kind}-choice`)
  expect(errorOf(await user.ask('Go'))).toMatch(/refused the tool pick \(.*oneOf.*schema\.$/)
})

test.each([
  '<think>It may be 0.3%.</think>\n\nI do not know the fee.',
  '\nIt may be 0.3%.\n</think>\n\nI do not know the fee.',
])('a thought in the text is no part of the answer: %j', async (text) => {
  const user = await start('local', { text })
  const turn = await user.ask('Fee?')
  expect(turn.answer).toBe('I do not know the fee.')
  expect(JSON.stringify(turn.events)).not.toContain('0.3%')
  expect(user.modelSteps()[0].reasoning).toBe('It may be 0.3%.')
  await user.ask('More')
  expect(user.requests[1].body.messages[2]).toEqual({ role: 'assistant', content: text })
})

test('a server that cut the prompt is not believed', async () => {
  const pools = Array.from({ length: 1000 }, (_, id) => ({ id, name: 'Wrapped Ether', tvl: id }))
  const big = call('echo', { pools })
  const user = await start('local', big, { text: 'None.', usage: { input: 4096 } })
  expect(errorOf(await user.ask('Go'))).toContain(
    'cut the prompt: it read 4,096 tokens of at least',
  )
  expect((await user.ask('Go')).answer).toBe('Done.')
})

test('a server that gives every call one id is still understood', async () => {
  const calls = [1, 2].map((n) => ({ name: 'echo', args: { n }, id: 'call_0' }))
  const user = await start('local', { calls: calls.slice(0, 1) }, { calls })
  expect((await user.ask('Go')).tools).toHaveLength(3)
  expect(user.requests[2].last).toBe('{"n":1}\n\n{"n":2}')
})

test.each([
  ['openrouter', { cost: 0.0123 }, '12300000'],
  // $5 for a million tokens in, $0.50 cached and $30 out.
  ['openai', { usage: { input: 2000, cached: 1000, output: 100 } }, '8500000'],
  ['local', {}, undefined],
])(
  "%s: a step's cost is the provider's figure, the list price, or unknown",
  async (app, reply, cost) => {
    const user = await start(app, { text: 'Hi.', ...reply })
    await user.ask('Go')
    expect(user.modelSteps()[0].cost?.toString()).toBe(cost)
  },
)
