import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { recordingFetch } from './recording-fetch.ts'
import { splitFrames } from './split-frames.ts'
import { createWireLog, wireLimits } from './wire-log.ts'

const key = 'planted-key-0123456789'
const sse = { 'content-type': 'text/event-stream', 'x-request-id': 'req-7' }

async function setUp(answer, held = [key]) {
  const seen = []
  const server = createServer(async (request, response) => {
    seen.push({ url: request.url, headers: request.headers, body: await text(request) })
    answer(response, seen.at(-1))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const log = createWireLog()
  const known = () => held.map((each) => [each, 'AOMI_API_KEY'])
  const recorded = recordingFetch({ log, known, pageOrigin: 'http://localhost:1' })
  const send = (path, init) => recorded(`http://127.0.0.1:${server.address().port}${path}`, init)
  const call = async (path, init) => (await send(path, init)).text()
  return { log, seen, send, call, kept: () => JSON.stringify(log.entries()) }
}

const post = (body, headers) => ({ method: 'POST', body: JSON.stringify(body), headers })

test('a stream passes unchanged while it is open, and an abort reaches the server', async () => {
  const streams = []
  const { log, send } = await setUp((response) => {
    streams.push(response.writeHead(200, sse))
    response.write(`data: ${key.slice(0, 5)}`)
  })
  const stop = new AbortController()
  const reader = (await send('/s', { signal: stop.signal })).body.getReader()
  const [stream] = streams
  const next = async () => Buffer.from((await reader.read()).value).toString()
  expect(await next()).toBe('data: plant')
  stream.write(`${key.slice(5)}\n\n`)
  expect(await next()).toBe(`${key.slice(5)}\n\n`)
  expect(log.entries()).toMatchObject([
    { state: 'streaming', status: 200, requestId: 'req-7' },
    { text: 'data: [redacted]' },
  ])
  const closed = once(stream, 'close')
  stop.abort()
  await expect(next()).rejects.toThrow(/abort/)
  await closed
  expect(log.entries()[0]).toMatchObject({ state: 'closed', failure: undefined })
})

test('frames are the same however the chunks fall', () => {
  const source = 'event: a\r\ndata: 1\r\n\r\n: ping\n\ndata: 2\n\n'
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 9 })), (sizes) => {
    const frames = []
    const splitter = splitFrames((frame) => frames.push(frame))
    let at = 0
    for (const size of [...sizes, source.length]) {
      splitter.feed(source.slice(at, at + size))
      at += size
    }
    expect(frames).toEqual(['event: a\r\ndata: 1', ': ping', 'data: 2'])
  })
  fc.assert(property, { seed: 1 })
})

test('a token is redacted in the answer that brings it, which its reader gets whole', async () => {
  const { call, kept } = await setUp((response) =>
    response.writeHead(200, { 'x-echo': 'fresh-token' }).end('{"access_token":"fresh-token"}'),
  )
  const signature = `0x${'ab'.repeat(65)}`
  expect(await call('/api/auth/widget/siwe/verify', post({ signature }))).toContain('fresh-token')
  expect(kept()).toContain('x-echo: [redacted]')
  expect(kept()).not.toMatch(/fresh-token|abab/)
})

test("a smart account's long signature is redacted wherever it is handed in", async () => {
  const { call, kept } = await setUp((response) => response.end('{}'))
  const signature = `0x${'ab'.repeat(300)}`
  await call('/api/commits/1/manual', post({ kind: 'signed', payloads: [signature] }))
  await call(`/api/system?${new URLSearchParams({ message: JSON.stringify({ signature }) })}`)
  expect(kept()).toContain('/api/system')
  expect(kept()).not.toContain('abab')
})

test('a secret stays out when it is echoed later, in any spelling, and in a refusal', async () => {
  const secret = 'hush"é/ hush&'
  const echo = [secret, JSON.stringify(JSON.stringify(secret)), encodeURIComponent(secret)].join()
  const { call, kept } = await setUp((response) => response.writeHead(400).end(echo))
  await call('/api/secrets', post({ secrets: { LONG: secret, PIN: 'q7z' } }))
  expect(await call('/later')).not.toContain('hush')
  expect(kept()).toContain('PIN')
  expect(kept()).not.toMatch(/hush|q7z/)
})

test.each([3, 15])('a cut %i characters into a credential leaves none of it', async (length) => {
  const filler = '.'.repeat(wireLimits.textCharacters - length)
  const { log, call } = await setUp((response) => response.end(filler + key))
  expect(await call('/')).toBe(filler + key)
  expect(log.entries()[0].answerBody.slice(filler.length)).toBe('[redacted]\n… cut here')
})

test('a refusal that never ends is cut at the limit, and its request is closed', async () => {
  const filler = '.'.repeat(wireLimits.textCharacters - 3)
  const closings = []
  const { call } = await setUp((response) => {
    closings.push(once(response, 'close'))
    response.writeHead(500).write(filler + key)
  })
  expect(await call('/')).toBe(`${filler}[redacted]\n… cut here`)
  await closings[0]
})

test("the session API's ids and a signature in its query are redacted", async () => {
  const { call, kept } = await setUp((response, request) => response.end(JSON.stringify(request)))
  const message = JSON.stringify({ payload: { signature: `0x${'cd'.repeat(200)}` } })
  const query = new URLSearchParams({ message, client_id: 'my-client' })
  await call(`/api/system?${query}`, { method: 'POST', headers: { 'X-Session-Id': 'my-session' } })
  expect(kept()).toContain('$AOMI_SESSION_ID')
  expect(kept()).not.toMatch(/cdcd|my-client|my-session/)
})

test('identical polls share an entry, and a flood stays within the limits', async () => {
  const { log, call, kept } = await setUp((response, { url }) => {
    if (url === '/poll') return response.end('{}')
    const size = Number(url.slice(1))
    const frames = Array.from({ length: 600 }, (_, n) => `data: ${n} ${'x'.repeat(size)}\n\n`)
    response.writeHead(200, sse).end(frames.join(''))
  })
  for (let polls = 0; polls < 5; polls++) await call('/poll')
  await call('/1')
  expect(log.entries()).toHaveLength(2 + wireLimits.entries)
  await call('/10000')
  expect(kept().length).toBeLessThan(wireLimits.characters * 1.05)
  expect(log.entries()[0]).toMatchObject({ path: '/poll', count: 5 })
})

test('the copied command makes the same request from a real shell', async () => {
  const { log, seen, call } = await setUp((response) => response.end())
  const awkward = `it's "$HOME" \`echo a\` $(echo b) \\ ! {a,b} [1-2] é\n[redacted]`
  const headers = { Authorization: 'Bearer a-token', 'Aomi-App-Key': key, 'X-Note': "'$PATH'" }
  const body = `@${awkward}`
  await call("/v1/it's/[1-2]?q={a,b}&r=$HOME", { method: 'POST', headers, body })
  await call('/v1/secrets', post({ secrets: { A: 'a-secret' }, app: awkward }))
  const env = {
    PATH: process.env.PATH,
    AOMI_API_KEY: key,
    AOMI_TOKEN: 'a-token',
    AOMI_SECRET: 'a-secret',
  }
  for (const { curl } of log.entries()) {
    expect(curl).not.toMatch(/planted|a-token|a-secret/)
    await promisify(execFile)('sh', ['-c', curl], { env })
  }
  expect(seen[2]).toMatchObject({ url: seen[0].url, body })
  expect(seen[2].headers).toMatchObject({
    authorization: 'Bearer a-token',
    'aomi-app-key': key,
    'x-note': "'$PATH'",
    origin: 'http://localhost:1',
  })
  expect(seen[3].body).toBe(seen[1].body)
})

test.each([
  ['replaced', [key]],
  ['still held for other Apps', ['balance', key]],
])('a word that was tried as a key, and is %s, is a word again', async (_, later) => {
  const held = ['balance']
  const { log, call, kept } = await setUp((response, { body }) => response.end(body), held)
  const ask = (sent) => call('/v1/chat', post({ message: 'My balance?' }, { 'Aomi-App-Key': sent }))
  await ask('balance')
  expect(kept()).not.toContain('balance')
  held.splice(0, 1, ...later)
  await ask(key)
  const body = '{"message":"My balance?"}'
  expect(log.entries()[1]).toMatchObject({
    requestBody: body,
    answerBody: body,
    curl: expect.stringContaining(`--data-raw '${body}'`),
  })
})

test('each variable of a copied command stands for one value', async () => {
  const { log, seen, call, kept } = await setUp((response) => response.end())
  const [AOMI_API_KEY, AOMI_SECRET, AOMI_SECRET_2] = ['own-key-1', 'hush-1', 'hush-2']
  const body = { secrets: { A: AOMI_SECRET, B: AOMI_SECRET_2 }, note: `${key} ${AOMI_API_KEY}` }
  await call(`/v1/secrets?q=${key}`, post(body, { 'Aomi-App-Key': AOMI_API_KEY }))
  expect(kept()).not.toMatch(/planted|own-key|hush/)
  const env = { ...{ AOMI_API_KEY, AOMI_SECRET, AOMI_SECRET_2 }, AOMI_API_KEY_2: key }
  const { curl } = log.entries()[0]
  await promisify(execFile)('sh', ['-c', curl], { env: { ...env, PATH: process.env.PATH } })
  const { url, body: sent } = seen[0]
  expect(seen[1]).toMatchObject({ url, body: sent, headers: { 'aomi-app-key': AOMI_API_KEY } })
})
