import { afterEach, expect, test, vi } from 'vitest'
import { createHttp } from '../http.ts'
import { pollSnapshots } from './poll-snapshots.ts'
import { SnapshotQueue } from './snapshot-queue.ts'

afterEach(() => void vi.useRealTimers())

test.each([
  ['a short reply being written', 1000, true, 41],
  ['a long one', 50_000, true, 5],
  ['a huge one', 500_000, true, 3],
  ['a long one that is finished', 50_000, false, 41],
])('reads in 20 seconds, with %s', async (_, length, is_streaming, expected) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
  const messages = [
    { sender: 'user', content: 'Go on' },
    { sender: 'agent', content: 'a'.repeat(length), is_streaming },
  ]
  const fetch = vi.fn(async () => Response.json({ messages, is_processing: true }))
  const request = () => ({ path: '/state' })
  const queue = new SnapshotQueue({
    ...{ http: createHttp('http://127.0.0.1', fetch), name: 'session' },
    ...{ stateRequest: request, createRequest: request },
  })
  const left = new AbortController()
  const polling = pollSnapshots(queue, { signal: left.signal, onLink() {} }, () => true)
  await vi.advanceTimersByTimeAsync(20_000)
  left.abort()
  await polling
  expect(fetch).toHaveBeenCalledTimes(expected)
})
