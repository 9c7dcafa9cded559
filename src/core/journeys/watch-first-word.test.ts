import { expect, onTestFinished, test, vi } from 'vitest'
import { Conversation } from '../thread/conversation.ts'
import { watchFirstWord } from './watch-first-word.ts'

const message = (text, rest) => (conversation) =>
  conversation.append({
    events: [{ type: 'message', turnId: 't', key: 'a', sender: 'agent', text, ...rest }],
  })
const liveText = (text) => (conversation) =>
  conversation.store.setState({ liveTexts: new Map([['d', { key: 'd', text }]]) })

test.each([
  ['live text', [message('Hi', { sender: 'user', key: 'u' }), liveText(' '), liveText('I')], 300],
  ['a growing message', [message('I', { streaming: true }), message('I can')], 100],
  ['a reply that comes whole', [message('I can'), liveText('More')], undefined],
])('the first word of %s', (_name, steps, expected) => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const conversation = new Conversation({ session: {} })
  const stop = watchFirstWord(conversation)
  for (const step of steps) {
    vi.advanceTimersByTime(100)
    step(conversation)
  }
  expect(stop()).toBe(expected)
})
