import { Hono } from 'hono'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { sleep } from '#core/base/sleep.ts'
import { directFetch } from './direct-fetch.ts'
import { eventStream } from './event-stream.ts'
import { listen } from './listen.ts'
import { loopbackGuard } from './loopback-guard.ts'

describe.each(['a socket', 'no socket'])('with %s', (way) => {
  async function open() {
    const server = { hasLeft: false, drop() {} }
    const app = new Hono().use(loopbackGuard({ extensions: false })).get('/', (c) =>
      eventStream(c, async ({ send, left }) => {
        server.drop = () => c.env.outgoing.destroy()
        await send({ event: 'first', id: '1', data: 'two\nlines' })
        if (c.req.query('ends')) return
        await sleep(Infinity, left)
        server.hasLeft = true
      }),
    )
    const { url, stop } = await listen(app.fetch, 0)
    onTestFinished(stop)
    const send = way === 'a socket' ? fetch : directFetch(new Map([[url, app.fetch]]))
    return { server, get: (path, init?) => send(url + path, init) }
  }

  test('a stream arrives whole, and the guard still refuses another site', async () => {
    const { get } = await open()
    const text = await (await get('/?ends=1')).text()
    expect(text).toBe('event: first\ndata: two\ndata: lines\nid: 1\n\n')
    expect((await get('/', { headers: { Origin: 'https://other.example' } })).status).toBe(403)
  })

  test.each(['abort', 'drop'])('on %s, the read fails and the server knows', async (how) => {
    const { get, server } = await open()
    const leaving = new AbortController()
    const reader = (await get('/', { signal: leaving.signal })).body.getReader()
    await reader.read()
    const next = reader.read()
    if (how === 'abort') leaving.abort()
    else server.drop()
    await expect(next).rejects.toThrow()
    await vi.waitFor(() => expect(server.hasLeft).toBe(true))
  })
})
