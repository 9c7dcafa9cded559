import { expect, test } from 'vitest'
import { commit, eventsOf, message, payee, state, threadOf, toolCall } from '../testing/wire.ts'

const idsOnly = { pending_tx_id: 1, chain_id: 8453 }
const stage = (args, result = idsOnly) =>
  toolCall('wallet::evm_stage_tx', { to: payee, description: 'Pay', ...args }, result)
const staged = (...wire) => [...threadOf(...wire).staged.values()]

test('a result of ids alone is staged with the calldata of its arguments', () => {
  expect(staged(stage({ value: '5', data: { signature: '', raw: '0x' } }))).toMatchObject([
    { id: 'evm:1', label: 'Pay', chainId: 8453, call: { to: payee, value: 5n, data: '0x' } },
  ])
})

test.each([
  { data: { signature: 'pay()', raw: '0x' } },
  { data: { encode: { signature: 'pay()' } } },
  { data: { raw: '0x' }, value: '0.5' },
  { data: { raw: '0x123' } },
])('arguments %j give no exact call', (args) => {
  expect(staged(stage(args))).toMatchObject([{ id: 'evm:1', call: undefined }])
})

test("the host's calldata wins over the model's", () => {
  const call = stage({ data: { raw: '0x00' } }, { ...idsOnly, data: '0xAB' })
  expect(staged(call)[0].call.data).toBe('0xab')
})

test('a protocol tool stages by itself, and only a successful call changes a fate', () => {
  expect(
    staged(
      toolCall('stage_aave', {}, { staged: [1, 2, 3].map((id) => ({ pending_tx_id: id })) }),
      toolCall('evm_discard_tx', {}, { discarded: [1] }),
      toolCall('evm_commit_txs', { tx_ids: [2] }, { commits: [] }),
      toolCall('commit_txs', { tx_ids: [3] }, { error: { type: 'signing_denied' } }),
    ).map(({ fate }) => fate),
  ).toEqual(['discarded', 'requested', undefined])
})

test('only a host tool speaks for Commits, and one that cannot be read is shown', () => {
  const commits = [commit(), { commit_id: 'broken' }]
  expect(threadOf(toolCall('get_quote', {}, { commits })).steps.size).toBe(0)
  const thread = threadOf(toolCall('evm_commit_txs', {}, { commits }))
  expect(thread.steps.get('c1').turnId).toBe('t1')
  expect(thread.turns.get('t1').entries[1]).toMatchObject({ type: 'raw', malformed: true })
})

test('a late result updates its call in the earlier turn, and keeps the arguments', () => {
  const late = { type: 'tool_complete', id: 'x', call_id: 'scan', result: { n: 2 }, turn_id: 't2' }
  const { turns } = threadOf(toolCall('scan', { deep: true }, { n: 1 }), late)
  expect([...turns.values()]).toMatchObject([
    { entries: [{ name: 'scan', args: '{"deep":true}', result: '{"n":2}' }] },
  ])
})

test('history without turn ids groups under its prompts', () => {
  const wire = [
    message('q1', 'user'),
    message('a1', 'agent'),
    state('complete'),
    message('q2', 'user'),
  ]
  const { turns } = threadOf(...wire.map((event) => ({ ...event, turn_id: null })))
  expect([...turns.values()].map(({ entries }) => entries.map(({ key }) => key))).toEqual([
    ['q1', 'a1'],
    ['q2'],
  ])
})

test('an edited prompt outlives the turn that it replaces', () => {
  const edit = {
    type: 'branch',
    turn_id: 't2',
    user_message_key: 'q',
    content: 'Edited',
    removed_message_keys: ['q', 'a'],
    removed_turn_ids: ['t1'],
  }
  const { turns } = threadOf(message('q', 'user'), message('a', 'agent'), edit)
  expect([...turns.values()]).toMatchObject([{ id: 't2', entries: [{ text: 'Edited' }] }])
})

test('an event nested too deeply costs only itself', () => {
  const deep = JSON.parse('['.repeat(50_000) + ']'.repeat(50_000))
  expect(eventsOf([toolCall('scan', deep, {}), message('a', 'agent')])).toMatchObject([
    { type: 'raw', malformed: true },
    { text: 'a' },
  ])
})
