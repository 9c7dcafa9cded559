import { expect, test } from 'vitest'
import { readLiveText } from '../backend/agent-api/read-page.ts'
import { message, state, threadOf, toolCall } from '../backend/testing/wire.ts'
import { acceptLiveText, pruneLiveTexts } from './live-texts.ts'

const liveText = (revision) => ({ key: 'k', turnId: 't1', revision, text: `Text ${revision}` })
const running = state('processing')
const shown = acceptLiveText(new Map(), liveText(2), threadOf(running))

test('only a higher revision replaces the text', () => {
  const textAfter = (revision) =>
    acceptLiveText(shown, liveText(revision), threadOf(running)).get('k').text
  expect([1, 2, 3].map(textAfter)).toEqual(['Text 2', 'Text 2', 'Text 3'])
})

test.each([
  ['its message is stored', [message('k', 'agent')]],
  ['the answer is stored under another key', [message('t1:response', 'agent')]],
  ['the turn is stopped', [state('interrupted')]],
  ['the turn fails', [state('failed')]],
  ['the turn is complete and answered', [message('other', 'agent'), state('complete')]],
  ['another turn is running', [state('complete'), state('processing', 't2')]],
])('live text goes, and stays away, once %s', (_, wire) => {
  const thread = threadOf(running, ...wire)
  expect(pruneLiveTexts(shown, thread).size).toBe(0)
  expect(acceptLiveText(new Map(), liveText(9), thread).size).toBe(0)
})

test.each([
  ['its stored message is unfinished', [message('k', 'agent', { is_streaming: true })]],
  ['the answer is later than the end of the turn', [toolCall('scan', {}, {}), state('complete')]],
])('live text stays while %s', (_, wire) => {
  expect(pruneLiveTexts(shown, threadOf(running, ...wire))).toBe(shown)
})

test("only the agent's prose is live text", () => {
  const read = (message) => readLiveText({ turn_id: 't1', revision: 1, message })
  expect(read(message('k', 'agent'))).toEqual({ key: 'k', turnId: 't1', revision: 1, text: 'k' })
  expect(read(message('k', 'user'))).toBeUndefined()
  expect(read(toolCall('scan', {}, {}))).toBeUndefined()
})
