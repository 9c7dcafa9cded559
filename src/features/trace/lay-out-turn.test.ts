import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readEvent } from '#core/backend/agent-api/read-event.ts'
import { ThreadLog } from '#core/thread/thread-log.ts'
import { layOutTurn, lengthOf } from './lay-out-turn.ts'

const epoch = 1_790_000_000
const state = (state) => ({ type: 'turn_state_changed', state })
const says = (sender, message_key = sender) => ({
  type: 'message',
  sender,
  message_key,
  content: 'Text',
})
const call = (id, tool_name = 'lookup') => ({
  ...says('agent', id),
  tool_name,
  tool_call_id: id,
  tool_result: [tool_name, '{}'],
})
const update = (id) => ({ type: 'tool_update', id, tool_name: 'lookup', result: {} })
const complete = (id, tool_name = 'lookup') => ({
  type: 'tool_complete',
  id,
  tool_name,
  result: {},
})

/** Each step is seconds into the turn, or nothing, and an event as the wire has it. */
function layOut(steps, receivedAt = (_index) => 0) {
  const log = new ThreadLog()
  steps.forEach(([seconds, wire], index) => {
    const occurred_at = seconds === undefined ? undefined : epoch + seconds
    const events = readEvent({ turn_id: 't', event_id: `e${index}`, occurred_at, ...wire })
    log.apply([{ receivedAt: receivedAt(index), events }])
  })
  return layOutTurn(log.thread.turns.get('t') ?? { entries: [] })
}
const short = (spans) => spans.map(({ on, from, to }) => `${on} ${from / 1000}-${to / 1000}`)

test('forty seconds are put down to the model, the tools and the wallet', () => {
  const { spans, rows, totalMs, isCoarse } = layOut([
    [0, state('processing')],
    [0, says('user')],
    [4, call('a')],
    [6, update('b')],
    [18, complete('b')],
    [19, state('awaiting_action')],
    [35, state('processing')],
    [39, says('agent')],
    [40, state('complete')],
  ])
  expect([totalMs, isCoarse]).toEqual([40_000, true])
  expect(short(spans)).toEqual([
    'call 0-4',
    'model 4-6',
    'tool 6-18',
    'short 18-19',
    'wallet 19-35',
    'model 35-39',
    'short 39-40',
  ])
  expect(short(rows.get('tool:b'))).toEqual(['model 4-6', 'tool 6-18'])
  expect(rows.get('user')).toEqual([])
})

test("a reply that is reported after its turn's end, on the same tick, is the model's time", () => {
  const { spans } = layOut([
    [0, state('processing')],
    [0, says('user')],
    [3, state('complete')],
    [3, says('agent')],
  ])
  expect(short(spans)).toEqual(['model 0-3'])
})

test("a commit's outcome, which comes in a later turn, ends its wait for the wallet", () => {
  const { spans, rows } = layOut([
    [0, state('processing')],
    [2, call('c', 'evm_commit_txs')],
    [3, says('agent')],
    [3, state('complete')],
    [30, { ...complete('c', 'evm_commit_txs'), turn_id: 'later' }],
  ])
  expect(short(spans)).toEqual(['call 0-2', 'short 2-3', 'wallet 3-30'])
  expect(short(rows.get('tool:c'))).toEqual(['call 0-2', 'wallet 2-30'])
})

test("a sub-agent's steps, and a stop in mid-call, are a tool's time", () => {
  const task = { call_id: 'k', agent_id: 'x' }
  const { spans } = layOut([
    [0, state('processing')],
    [2, { type: 'task_started', ...task }],
    [5, { type: 'task_activity', ...task, tool_name: 'lookup' }],
    [9, state('interrupted')],
  ])
  expect(short(spans)).toEqual(['model 0-2', 'tool 2-9'])
})

test('a second that turns between two quick calls is put down to neither', () => {
  const { spans, rows } = layOut([
    [0, call('a')],
    [1, call('b')],
    [9, state('failed')],
  ])
  expect(short(spans)).toEqual(['short 0-1', 'unknown 1-9'])
  expect(rows.get('tool:b')).toEqual([])
})

test('nothing is drawn from times that are absent, partial, or too coarse for the turn', () => {
  const turn = (...times) => [says('user'), call('a'), says('agent')].map((e, i) => [times[i], e])
  expect(layOut(turn(), (index) => index * 9000)).toEqual({ kind: 'untimed' })
  expect(layOut(turn(0, undefined, 20))).toEqual({ kind: 'untimed' })
  expect(layOut(turn(0, -epoch, 20))).toEqual({ kind: 'untimed' })
  expect(layOut(turn(0, 1, 2))).toEqual({ kind: 'brief' })
  expect(layOut(turn(0, 0.25, 0.5))).toMatchObject({ totalMs: 500, isCoarse: false })
})

test("any turn's spans tile it, with edges at its events and nothing from our own clock", () => {
  const id = fc.constantFrom('a', 'b', 'c')
  const event = fc.oneof(
    fc.constantFrom('processing', 'awaiting_action', 'complete', 'failed').map(state),
    fc.constantFrom('user', 'agent', 'notice').map((sender) => says(sender)),
    id.map((one) => call(one, one === 'c' ? 'evm_commit_txs' : 'lookup')),
    id.map(update),
    id.map((one) => complete(one)),
  )
  const seconds = fc.nat(240).map((quarters) => quarters / 4)
  let drawn = 0
  fc.assert(
    fc.property(fc.array(fc.tuple(seconds, event), { maxLength: 25 }), fc.nat(), (steps, lag) => {
      const timeline = layOut(steps)
      expect(layOut(steps, (index) => index * lag)).toEqual(timeline)
      if (timeline.kind !== 'drawn') return
      drawn++
      const { spans, rows, totalMs } = timeline
      expect(spans.map(({ from }) => from)).toEqual([0, ...spans.slice(0, -1).map(({ to }) => to)])
      expect(lengthOf(spans)).toBe(totalMs)
      const times = steps.map(([at]) => at * 1000)
      const all = [spans, ...rows.values()].flat()
      const edges = all.flatMap(({ from, to }) => [from, to])
      expect(times.some((zero) => edges.every((edge) => times.includes(zero + edge)))).toBe(true)
      expect(all.filter(({ from, to }) => !(from >= 0 && from < to && to <= totalMs))).toEqual([])
    }),
    { seed: 14, numRuns: 300 },
  )
  expect(drawn).toBeGreaterThan(200)
})
