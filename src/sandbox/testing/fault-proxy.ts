import { once } from 'node:events'
import http, { type IncomingMessage, type ServerResponse } from 'node:http'
import https from 'node:https'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { generate } from 'selfsigned'

type Request = { method: string; path: string; headers: http.IncomingHttpHeaders; body: string }
/** A pattern is tried on text such as `GET /path?query`. */
type Match = RegExp | ((request: Request) => boolean)
type Answer = { status: number; body?: string; headers?: Record<string, string> }
type Fault = { answer: Answer } | { drop: 'request' | 'answer' }
type Times = { times?: number }

/**
 * A loopback proxy that passes everything on unbuffered, until a test asks for a fault. A fault
 * lasts for `times` requests (by default all of them), or until the function it returns is called.
 */
export async function startFaultProxy(target: string, { secure = false } = {}) {
  const requests: Request[] = []
  const rules = new Set<{ match: Match; fault: Fault; times: number }>()
  const streams = new Set<ReturnType<typeof relayStream>>()
  let holding = false

  function addRule(match: Match, fault: Fault, { times = Number.POSITIVE_INFINITY }: Times = {}) {
    const rule = { match, fault, times }
    rules.add(rule)
    return () => void rules.delete(rule)
  }

  function takeFault(request: Request) {
    for (const rule of rules) {
      const { match } = rule
      const line = `${request.method} ${request.path}`
      if (!(match instanceof RegExp ? match.test(line) : match(request))) continue
      if (--rule.times === 0) rules.delete(rule)
      return rule.fault
    }
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const { method = 'GET', url: path = '/', headers } = incoming
    const body = await buffer(incoming)
    const request = { method, path, headers, body: body.toString() }
    // Preflights always pass, so that the page meets the fault and not a CORS error.
    if (method !== 'OPTIONS') requests.push(request)
    const fault = method === 'OPTIONS' ? undefined : takeFault(request)
    // Chromium quietly repeats a request that dies on a reused connection, which would hide a drop.
    response.setHeader('connection', 'close')

    if (fault && 'answer' in fault) {
      const cors = {
        'access-control-allow-origin': headers.origin ?? '*',
        'access-control-expose-headers': '*',
      }
      return response
        .writeHead(fault.answer.status, { ...cors, ...fault.answer.headers })
        .end(fault.answer.body)
    }
    if (fault?.drop === 'request') return response.destroy()

    const host = new URL(target).host
    const forwarded = http.request(target, {
      method,
      path,
      headers: { ...headers, host },
      agent: false,
    })
    // A failure surfaces below: before the answer through `once`, and after it on `upstream`.
    forwarded.on('error', () => {})
    response.on('close', () => forwarded.destroy())
    const [upstream] = (await once(forwarded.end(body), 'response')) as [IncomingMessage]
    if (fault?.drop === 'answer') return response.destroy()

    response.writeHead(upstream.statusCode ?? 502, { ...upstream.headers, connection: 'close' })
    if (!upstream.headers['content-type']?.startsWith('text/event-stream')) {
      return upstream.on('error', () => response.destroy()).pipe(response)
    }
    const stream = relayStream(upstream, response, () => holding)
    streams.add(stream)
    response.on('close', () => streams.delete(stream))
  }

  const keys = secure ? await selfSignedKeys() : undefined
  const server = keys
    ? https.createServer({ key: keys.private, cert: keys.cert })
    : http.createServer()
  server.on('request', (request, response) =>
    handle(request, response).catch(() => response.destroy()),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `${secure ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** For the `ca` option of a Node client. */
    certificate: keys?.cert,
    /** Every request so far, except preflights. */
    requests,
    /** Answers in the backend's place. */
    answer: (match: Match, answer: Answer, times?: Times) => addRule(match, { answer }, times),
    answerHtml(match: Match, { status = 502, ...times }: Times & { status?: number } = {}) {
      const body = '<!doctype html><title>Gateway</title><h1>Something went wrong</h1>'
      return addRule(
        match,
        { answer: { status, body, headers: { 'content-type': 'text/html' } } },
        times,
      )
    },
    /** The backend never hears of the request. */
    dropRequest: (match: Match, times?: Times) => addRule(match, { drop: 'request' }, times),
    /** The backend acts on the request, and the client never hears of it. */
    dropAnswer: (match: Match, times?: Times) => addRule(match, { drop: 'answer' }, times),
    openStreams: () => streams.size,
    /** Event streams stay open and silent, even if the backend dies, until released. */
    holdStreams() {
      holding = true
      return () => {
        holding = false
        for (const stream of streams) stream.flush()
      }
    },
    cutStreams() {
      for (const stream of streams) stream.cut()
    },
    /** Adds a frame, such as `data: {`, between two frames of every open event stream. */
    injectFrame(frame: string) {
      if (streams.size === 0) throw new Error('No stream is open: wait for openStreams() first.')
      for (const stream of streams) stream.inject(frame)
    },
    async stop() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

/** Passes each frame on as soon as it is whole, so that an injected one never splits another. */
function relayStream(upstream: IncomingMessage, response: ServerResponse, isHeld: () => boolean) {
  const frames: string[] = []
  let partial = ''
  function flush() {
    if (isHeld()) return
    for (const frame of frames.splice(0)) response.write(frame)
    if (upstream.readableEnded) response.end(partial)
    else if (upstream.errored) response.socket?.end()
  }
  response.flushHeaders()
  upstream.setEncoding('utf8').on('end', flush).on('error', flush)
  upstream.on('data', (chunk: string) => {
    const text = partial + chunk
    const whole = /^.*\r?\n\r?\n/s.exec(text)?.[0] ?? ''
    frames.push(whole)
    partial = text.slice(whole.length)
    flush()
  })
  return {
    flush,
    cut: () => response.destroy(),
    inject(frame: string) {
      frames.push(`${frame}\n\n`)
      flush()
    },
  }
}

function selfSignedKeys() {
  return generate([{ name: 'commonName', value: '127.0.0.1' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  })
}
