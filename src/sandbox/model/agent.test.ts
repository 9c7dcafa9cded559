import { expect, test } from 'vitest'
import { call, ownAppsForFile } from './testing/own-app.ts'

const skills = [
  { id: 'app/deep', description: 'Goes deep.', tools: ['stream'], text: 'Dive.', tokens: 2 },
]
const start = ownAppsForFile({
  loose: { tools: [{ name: 'ping', description: 'Pings.', parameters: { type: 'object' } }] },
  plain: {},
  bare: { namespaces: [] },
  named: { preamble: 'Use evm_call, then evm_stage_tx.', namespaces: ['evm-core', 'svm-reads'] },
  skilled: { skills },
})
const errorOf = ({ events }) => events.find(({ type }) => type === 'error')?.message
const noticesOf = ({ events }) => events.filter((e) => e.sender === 'notice').map((e) => e.content)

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

test('a schema that had to be mended is told of, once', async () => {
  const user = await start('loose')
  expect(noticesOf(await user.ask('Go'))).toEqual([
    expect.stringMatching(/mended the schema of ping.*no "properties"/),
  ])
  expect(noticesOf(await user.ask('Again'))).toEqual([])
  const [{ parameters }] = user.modelSteps()[0].tools
  expect(JSON.parse(parameters)).toEqual({ type: 'object', properties: {} })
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
  expect(user.requests[1].last.indexOf('\n\n[[SYSTEM: ')).toBe(60_000)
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
  expect(user.requests[0].tools).toEqual(['echo', 'wait', 'stream'])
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
