import { expect, test } from 'vitest'
import { requestOf } from './request-of.ts'

const turn = { id: 't1', entries: [{ type: 'message', sender: 'user', text: 'Go on' }] }
const post = (rest) => ({ type: 'exchange', method: 'POST', path: '/chat', ...rest })

test('of two sends of the same words, the one whose answer names the turn is its request', () => {
  const sends = ['t0', 't1'].map((id) =>
    post({ requestBody: '{"message":"Go on"}', answerBody: `{"turn":"${id}"}` }),
  )
  expect(requestOf(turn, sends)).toBe(sends[1])
  expect(requestOf(turn, [sends[0]])).toBeUndefined()
})

test('where answers name no turn, a request is offered only if no other has its words', () => {
  const send = post({ path: '/api/chat?message=Go+on' })
  expect(requestOf(turn, [send])).toBe(send)
  expect(requestOf(turn, [send, { ...send }])).toBeUndefined()
})
