import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCommitEvent } from '../backend/agent-api/read-event.ts'
import {
  commit,
  eventsOf,
  fold,
  message,
  review,
  secondOfTwo,
  state,
  toolCall,
  transaction,
} from '../backend/testing/wire.ts'
import { parseJson, stringifyJson } from '../base/json.ts'
import { threadEventSchema } from './events.ts'
import { ThreadLog } from './thread-log.ts'

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 100 })
const key = fc.constantFrom('a', 'b', 'c', 'd')
const version = fc.integer({ min: 1, max: 5 })
const apply = (log, events) => log.apply([{ receivedAt: 0, events }])

const wireEvent = fc.oneof(
  fc.constantFrom('processing', 'complete', 'failed').map((name) => state(name)),
  fc
    .tuple(key, fc.constantFrom('user', 'agent'), fc.string())
    .map(([key, sender, content]) => message(key, sender, { content })),
  key.map((id) => toolCall('evm_stage_tx', {}, { pending_tx_id: id }, id)),
  key.map((id) => toolCall('evm_discard_tx', {}, { discarded: [id] })),
  fc
    .tuple(key, version)
    .map(([commit_id, version]) =>
      toolCall('evm_commit_txs', {}, { commits: [commit({ commit_id, version })] }),
    ),
  fc.record({
    type: fc.constantFrom('tool_update', 'tool_complete', 'new_type'),
    id: key,
    result: fc.nat(),
  }),
  fc.record({ type: fc.constant('title_changed'), title: key }),
  key.map((id) => ({
    type: 'branch',
    removed_message_keys: [id],
    removed_turn_ids: id === 'a' ? ['t2'] : [],
  })),
)
const history = fc
  .array(fc.tuple(wireEvent, fc.constantFrom('t1', 't2', null)), { maxLength: 30, size: 'max' })
  .map((pairs) => eventsOf(pairs.map(([event, turn_id]) => ({ ...event, turn_id }))))

test('a replay is no news, and leaves the very same thread', () => {
  check(history, (events) => {
    const log = new ThreadLog()
    apply(log, events)
    const { thread } = log
    expect(apply(log, events)).toEqual([])
    expect(log.thread).toBe(thread)
  })
})

test('pages of any size and overlap give one thread, which their stored news rebuild', () => {
  check(history, fc.infiniteStream(fc.tuple(version, fc.nat(4))), (events, pages) => {
    const log = new ThreadLog()
    const news = []
    for (let read = 0; read < events.length; ) {
      const [size, overlap] = pages.next().value
      news.push(...apply(log, events.slice(Math.max(0, read - overlap), read + size)))
      read += size
    }
    expect(log.thread).toEqual(fold(events))
    const stored = parseJson(stringifyJson(news.flatMap((chunk) => chunk.events)))
    expect(fold(stored.map((event) => threadEventSchema.parse(event)))).toEqual(log.thread)
  })
})

test('a thread once handed out never changes', () => {
  check(history, fc.nat(30), (events, cut) => {
    const log = new ThreadLog()
    apply(log, events.slice(0, cut))
    const before = log.thread
    apply(log, events.slice(cut))
    expect(before).toEqual(fold(events.slice(0, cut)))
  })
})

test('the highest version of a step wins in any order, and so does that of its follow-up', () => {
  check(fc.array(fc.tuple(version, version, fc.boolean()), { minLength: 1 }), (views) => {
    const events = views.map(([version, revision, direct]) => ({
      ...readCommitEvent(
        commit({
          version,
          failure_code: `v${version}`,
          continuation: { revision, state: 'pending' },
        }),
      ),
      direct,
    }))
    const highest = (at) => Math.max(...views.map((view) => view[at]))
    expect(fold(events).steps.get('c1')).toMatchObject({
      failure: `v${highest(0)}`,
      followUp: { revision: highest(1) },
    })
  })
})

test('only a direct read wins a tie', () => {
  const [open, expired] = [commit(), commit({ state: 'expired' })].map((view) =>
    readCommitEvent(view),
  )
  expect(fold([open, expired]).steps.get('c1').state).toBe('open')
  expect(fold([open, { ...expired, direct: true }]).steps.get('c1').state).toBe('expired')
})

test('a step that settles without its review keeps its call and its batch', () => {
  const views = [
    commit({ batch: secondOfTwo, review: review([transaction('1'), transaction('2')]) }),
    commit({ batch: secondOfTwo, version: 2, state: 'confirmed', review: null, action: null }),
  ]
  expect(fold(views.map((view) => readCommitEvent(view))).steps.get('c1')).toMatchObject({
    state: 'confirmed',
    requestId: 'batch',
    index: 1,
    payload: { value: 2n },
  })
})
