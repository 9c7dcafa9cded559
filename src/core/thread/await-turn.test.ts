import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { awaitTurn } from './await-turn.ts'
import { Conversation } from './conversation.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const turn = (state) => ({ type: 'turn', state })
const said = (key) => ({ type: 'message', sender: 'agent', key, text: key })

function waiting() {
  const conversation = new Conversation({ session: {} })
  let result = 'pending'
  awaitTurn(conversation, new AbortController().signal).then(
    ({ ending }) => (result = ending),
    (error) => (result = error),
  )
  async function after(ms, ...events) {
    conversation.append({ events: events.map((event) => ({ turnId: 't', ...event })) })
    await vi.advanceTimersByTimeAsync(ms)
    return result
  }
  return { after, store: conversation.store }
}

test('waits a minute for an answer that trails the end of the turn, and no longer', async () => {
  const [late, never] = [waiting(), waiting()]
  expect(await late.after(59_000, turn('complete'))).toBe('pending')
  expect(await late.after(0, said('answer'))).toBe('answered')
  expect(await never.after(60_000, turn('complete'))).toBe('unanswered')
})

test('a remark is not the answer while later live text is still to be stored', async () => {
  const { after, store } = waiting()
  await after(0, turn('running'), said('remark'))
  store.setState({ liveTexts: new Map([['d', { key: 'd', turnId: 't', text: 'ans' }]]) })
  expect(await after(1000, turn('complete'))).toBe('pending')
  expect(await after(0, said('answer'))).toBe('answered')
})

test('a running turn has no limit, until the link ends', async () => {
  const { after, store } = waiting()
  expect(await after(420_000, turn('running'))).toBe('pending')
  store.setState({ link: { state: 'ended', error: 'gone' } })
  expect(await after(0)).toBe('gone')
})
