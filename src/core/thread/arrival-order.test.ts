import { expect, test } from 'vitest'
import { inArrivalOrder } from './arrival-order.ts'
import { cardsOf } from './cards.ts'
import { ThreadLog } from './thread-log.ts'

const staged = (id) => ({ type: 'staged', turnId: id, staged: { id } })
const discarded = (id) => ({ type: 'unstaged', stageIds: [id], reason: 'discarded' })
const requested = (id, stageId?) => ({
  type: 'step',
  step: {
    ...{ id, requestId: id, stageId, index: 0, count: 1, version: 1, state: 'open' },
    payload: { kind: 'unsupported', reason: '', raw: '' },
  },
})

test('a card keeps its place when it is requested, discarded or overtaken', () => {
  const log = new ThreadLog()
  const orders = [
    ...[requested('a'), staged('b'), staged('c'), requested('d'), staged('e')],
    ...[requested('of e', 'e'), discarded('c'), requested('of b', 'b'), staged('c')],
  ].map((event) => {
    log.apply([{ receivedAt: 0, events: [event] }])
    return inArrivalOrder(cardsOf(log.thread), log.thread)
      .map(({ key }) => key)
      .join('')
  })
  expect(orders).toEqual(['a', 'ab', 'abc', 'abcd', ...Array(5).fill('abcde')])
})
