import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createBackend } from '../backend/create-backend.ts'
import { until } from '../backend/testing/client.ts'
import { Conversation } from '../thread/conversation.ts'
import { limits, omittedText, skippedFrameText } from './limits.ts'
import { omitLongStrings } from './read-text.ts'

test('only long strings are replaced, wherever the text is cut', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', ','), maxLength: 12 })
  await fc.assert(
    fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 40 }), async (texts, size) => {
      const chunks = JSON.stringify(texts).match(new RegExp(`.{1,${size}}`, 'g'))
      const { pass, rest } = omitLongStrings(8)
      const kept = chunks.map(pass).join('') + rest()
      const isLong = (each) => JSON.stringify(each).length - 2 > 8
      expect(JSON.parse(kept)).toEqual(texts.map((each) => (isLong(each) ? omittedText : each)))
    }),
    { seed: 1, numRuns: 300 },
  )
})

/** The JSON of `value`, with `HUGE` as a string past the limit and `MANY` as a list past it. */
function* inflate(value) {
  const million = 'x'.repeat(1e6)
  for (const part of JSON.stringify(value).split(/(HUGE|MANY)/)) {
    if (part === 'HUGE') yield* Array(limits.text / 1e6 + 1).fill(million)
    else if (part === 'MANY') yield* Array(limits.payload / 1e6 + 2).fill(`${million}","`)
    else yield part
  }
}

/** Follows a backend whose stream sends `frames` and stays open, and whose other routes say `answer`. */
function follow(protocol, { frames, answer }) {
  const leaving = new AbortController()
  onTestFinished(() => leaving.abort())
  const asked = []
  async function* stream() {
    for (const frame of frames) yield* ['event: page\ndata: ', ...inflate(frame), '\n\n']
    await new Promise(() => {})
  }
  async function fetch(url) {
    const isStream = /\/(stream|updates)/.test(url)
    if (isStream && !frames) return new Response('', { status: 404 })
    asked.push(url)
    const pieces = ReadableStream.from(isStream ? stream() : inflate(answer))
    const body = pieces.pipeThrough(
      new TransformStream({ transform: (text, out) => out.enqueue(Buffer.from(text)) }),
    )
    const type = isStream ? 'text/event-stream' : 'application/json'
    return new Response(body, { headers: { 'Content-Type': type } })
  }
  const backend = createBackend(protocol, { url: 'http://127.0.0.1:1', fetch })
  const conversation = new Conversation({ session: backend.session('s', { token: () => 'token' }) })
  const texts = () =>
    [...conversation.state.thread.turns.values()].flatMap(({ entries }) =>
      entries.map((entry) => entry.result ?? entry.text),
    )
  return { conversation, asked, texts, ended: conversation.follow(leaving.signal) }
}

const said = (content) => ({ type: 'message', event_id: content, sender: 'agent', content })
const hugeCall = { ...said('call'), tool_result: ['Export', 'HUGE'] }
const page = (events, more = {}) => ({ session_id: 's', cursor: 'next', events, ...more })
const snapshot = (messages, more = {}) => ({ messages, is_processing: false, ...more })
const padding = { padding: ['MANY'] }

test.each([
  ['g3', { frames: [page([hugeCall, said('After')])] }],
  ['g3', { answer: page([hugeCall, said('After')]) }],
  ['june', { answer: snapshot([hugeCall, said('After')]) }],
])('%s leaves out a result past the limit, and keeps what is beside it', async (protocol, wire) => {
  const { texts } = follow(protocol, wire)
  await until(() => texts().length > 0)
  expect(texts()).toEqual([omittedText, 'After'])
})

test.each([
  ['g3', { frames: [page([], padding), page([said('After')])] }],
  [
    'june',
    {
      frames: [padding, { type: 'tool_complete', id: 'call', result: 'After' }],
      answer: snapshot([{ sender: 'user', content: 'Hello' }]),
    },
  ],
])('%s skips a frame past the limit, and reads on in the same stream', async (protocol, wire) => {
  const { texts, asked } = follow(protocol, wire)
  await until(() => texts().includes('After'))
  expect(texts().slice(-2)).toEqual([skippedFrameText, 'After'])
  expect(asked.filter((url) => /stream|updates/.test(url))).toHaveLength(1)
})

test.each([
  ['g3', page([], padding)],
  ['june', snapshot([], padding)],
])('%s refuses an answer past the limit, and does not ask again', async (protocol, answer) => {
  const { conversation, asked, ended } = follow(protocol, { answer })
  await ended
  expect(conversation.state.link.error.message).toBe(
    "The backend's answer is over the limit of 64 million characters.",
  )
  expect(asked).toHaveLength(1)
})
