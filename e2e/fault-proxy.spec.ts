import { once } from 'node:events'
import { createServer } from 'node:http'
import { test as base, expect } from '@playwright/test'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern.
  async rig({}, use) {
    const responses = []
    const server = createServer((request, response) => {
      responses.push(response)
      if (request.url !== '/stream') return response.end('real')
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const proxy = await startFaultProxy(`http://127.0.0.1:${server.address().port}`)
    await use({ proxy, responses })
    await proxy.stop()
    server.close().closeAllConnections()
  },
})

test('faults replace or lose answers for as long as asked', async ({
  rig: { proxy, responses },
}) => {
  const ask = () =>
    fetch(proxy.url).then(
      (response) => response.text(),
      () => 'lost',
    )
  proxy.dropRequest(/^GET/, { times: 1 })
  proxy.dropAnswer(/^GET/, { times: 1 })
  const undo = proxy.answerHtml(/^GET/)
  expect([await ask(), await ask(), await ask()]).toEqual([
    'lost',
    'lost',
    expect.stringContaining('<h1>'),
  ])
  expect(responses).toHaveLength(1)
  undo()
  expect(await ask()).toBe('real')
})

test('a stream flows, takes a frame, and is held past the death of its backend', async ({
  rig: { proxy, responses },
}) => {
  const { body } = await fetch(`${proxy.url}/stream`)
  let received = ''
  let closed = false
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(
      new WritableStream({
        write: (text) => {
          received += text
        },
      }),
    )
    .catch(() => {})
    .then(() => (closed = true))

  responses[0].write('data: 1\n\ndata: ')
  await expect.poll(() => received).toBe('data: 1\n\n')
  proxy.injectFrame('data: extra')
  await expect.poll(() => received).toBe('data: 1\n\ndata: extra\n\n')

  const release = proxy.holdStreams()
  await new Promise((resolve) => responses[0].write('2\n\n', resolve))
  responses[0].destroy()
  // A whole round trip, in which anything that was not held would have arrived.
  await fetch(proxy.url)
  expect({ received, closed }).toEqual({ received: 'data: 1\n\ndata: extra\n\n', closed: false })
  release()
  await expect.poll(() => closed).toBe(true)
  expect(received).toBe('data: 1\n\ndata: extra\n\ndata: 2\n\n')
})
