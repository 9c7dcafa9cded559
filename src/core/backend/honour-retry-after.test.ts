import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { honourRetryAfter } from './honour-retry-after.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** A gate whose first request was refused. */
async function refused(path, status, seconds, code = 'rate_limited') {
  const send = vi.fn(async () => new Response())
  const headers = { 'Retry-After': `${seconds}` }
  send.mockResolvedValueOnce(Response.json({ error: { code } }, { status, headers }))
  const gate = honourRetryAfter(send)
  const ask = (path, app = 'swap', signal?) =>
    gate(`http://127.0.0.1${path}`, { body: JSON.stringify({ app }), signal })
  expect(await (await ask(path)).json()).toEqual({ error: { code } })
  send.mockClear()
  return { send, ask }
}

test('nothing is sent during a short pause, and what was aborted never is', async () => {
  const { send, ask } = await refused('/v1/agent/chat', 429, 5)
  const leaving = new AbortController()
  const [kept, left] = [ask('/api/thread/apps'), ask('/api/thread/models', 'swap', leaving.signal)]
  leaving.abort()
  await expect(left).rejects.toThrow('aborted')
  await vi.advanceTimersByTimeAsync(4999)
  expect(send).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(1)
  expect((await kept).ok).toBe(true)
  expect(send).toHaveBeenCalledOnce()
})

test('a long pause is refused at once, with the time that is left', async () => {
  const { send, ask } = await refused('/api/thread/apps', 503, 30)
  vi.advanceTimersByTime(10_000)
  const { status, headers } = await ask('/v1/agent/chat')
  expect([status, headers.get('Retry-After'), send.mock.calls]).toEqual([503, '20', []])
})

test.for([
  ['/api/auth/widget/guest', 429, 'rate_limited', '/v1/agent/chat', 'swap'],
  ['/v1/agent/chat', 429, 'rate_limited', '/api/commits/1', 'swap'],
  ['/v1/agent/chat', 503, 'app_loading', '/v1/agent/chat', 'vaults'],
])('%s with %i %s holds back only its like', async ([path, status, code, otherPath, otherApp]) => {
  const { ask } = await refused(path, status, 1200, code)
  expect([(await ask(path)).status, (await ask(otherPath, otherApp)).status]).toEqual([status, 200])
})
