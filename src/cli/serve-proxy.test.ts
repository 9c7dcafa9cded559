import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { serveProxy } from './serve-proxy.ts'

const origin = 'http://127.0.0.1:4664'

async function proxyTo(target) {
  const { info, stop } = await serveProxy({ port: 0, target, pageUrl: () => origin })
  onTestFinished(stop)
  return info.url
}

async function setUp(handle = (_request, response) => response.end('{}'), host = '127.0.0.1') {
  const seen = []
  const server = createServer(handle).on('request', (request) => seen.push(request))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const target = `http://${host}:${server.address().port}`
  const url = await proxyTo(`${target}/base`)
  const prefix = new URL(url).pathname
  /** Uses node:http, because fetch would tidy the path and overwrite Host. */
  async function ask(path = `${prefix}/v1`, headers = { origin }, method = 'GET') {
    return (await once(request(url, { path, headers, method }).end(), 'response'))[0]
  }
  return { server, seen, target, prefix, ask }
}

test('passes on Origin and credentials, but no cookie or redirect', async () => {
  const { ask, seen, prefix, target } = await setUp((_request, response) =>
    response.writeHead(307, { location: '/base/next', 'set-cookie': 'a=b' }).end(),
  )
  const sent = { origin, authorization: 'Bearer t', 'aomi-app-key': 'k' }
  const { statusCode, headers } = await ask(`${prefix}/v1?q=//../`, { ...sent, cookie: 'c=d' })
  expect(seen.map(({ url }) => url)).toEqual(['/base/v1?q=//../'])
  const own = { host: new URL(target).host, 'accept-encoding': 'identity' }
  expect({ ...seen[0].headers, connection: undefined }).toEqual({ ...sent, ...own })
  expect(statusCode).toBe(307)
  expect(headers['access-control-allow-origin']).toBe(origin)
  expect([headers.location, headers['set-cookie']]).toEqual([undefined, undefined])
})

test('answers preflights itself, and refuses all but the page', async () => {
  const { ask, seen } = await setUp()
  const asked = { origin: 'http://localhost:4664', 'access-control-request-headers': 'x-api-key' }
  const { headers } = await ask(undefined, asked, 'OPTIONS')
  expect(headers['access-control-allow-headers']).toBe('x-api-key')
  for (const from of [
    {},
    { origin: 'null' },
    { origin: `${origin}0` },
    { origin, host: 'a.test' },
  ]) {
    const { statusCode, headers } = await ask(undefined, from)
    expect([statusCode, headers['access-control-allow-origin']]).toEqual([403, undefined])
  }
  expect(seen).toEqual([])
})

test("refuses any path but its own target's", async () => {
  const { ask, seen, prefix, target } = await setUp()
  const { host } = new URL(target)
  const others = [target, `${target}/base/more`, `https://${host}/base`]
  const paths = [
    ...(await Promise.all(others.map(proxyTo))).map((url) => `${new URL(url).pathname}/v1`),
    ...['/v1', `${target}${prefix}/v1`, `//${host}${prefix}/v1`],
    ...[`@${host}/`, `//${host}/`, '/../a', '/%2e%2E/a', '/a%2f..%2f', '/..\\a'].map(
      (route) => prefix + route,
    ),
  ]
  for (const path of paths) expect((await ask(path)).statusCode, path).toBe(404)
  expect(seen).toEqual([])
})

test('streams each event at once, and passes a close along both ways', async () => {
  const streams = []
  const { ask } = await setUp((_request, response) => {
    streams.push(response.writeHead(200, { 'content-type': 'text/event-stream' }))
    response.flushHeaders()
  })
  const [first, second] = [await ask(), await ask()]
  streams[0].write('data: 1\n\n')
  expect(`${await once(first, 'data')}`).toBe('data: 1\n\n')
  first.destroy()
  await once(streams[0], 'close')
  streams[1].destroy()
  await expect(once(second.resume(), 'end')).rejects.toThrow('aborted')
})

test('a target that is down gives a 502 that the page can read', async () => {
  const { ask, server } = await setUp()
  await once(server.close(), 'close')
  const response = await ask()
  expect([response.statusCode, response.headers['access-control-allow-origin']]).toEqual([
    502,
    origin,
  ])
  expect((await json(response)).error.code).toBe('proxy_target_unreachable')
})

test('carries no key over plain http to a host that is not known as loopback', async () => {
  const { ask, seen } = await setUp(undefined, '[::ffff:7f00:1]')
  for (const name of ['aomi-app-key', 'aomi-agent-key', 'x-api-key']) {
    const { error } = await json(await ask(undefined, { origin, [name]: 'k' }))
    expect(error.code).toBe('proxy_plain_http')
  }
  expect(seen).toEqual([])
})
