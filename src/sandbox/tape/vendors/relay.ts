import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { fetchFor } from '../../http/fetch-for.ts'
import { listenWith } from '../../http/listen.ts'
import type { Answered, Asked } from './messages.ts'

export const largestBodyMb = 10

/** These belong to one connection, or to an encoding that `fetch` undoes. */
const ofTheHop =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|content-length|(accept|content)-encoding)$/i

/** Resolves to nothing past the limit. */
async function readLimited(stream: AsyncIterable<Uint8Array> | null): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of stream ?? []) {
    size += chunk.length
    if (size > largestBodyMb * 1e6) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

const endToEnd = (headers: Iterable<[string, string | string[] | undefined]>) =>
  Object.fromEntries(
    [...headers].flatMap(([name, value]) => (ofTheHop.test(name) ? [] : [[name, String(value)]])),
  )

/** Rejects when the vendor gives no answer, and resolves to nothing when it gives too much. */
export async function askVendor(
  origin: string,
  { method, target, headers, body }: Asked,
  signal: AbortSignal,
): Promise<Answered | undefined> {
  const url = new URL(origin + target)
  const send = await fetchFor(url)
  const response = await send(url, {
    method,
    headers: endToEnd(Object.entries(headers)),
    body: body.length > 0 ? new Uint8Array(body) : null,
    signal,
  })
  const whole = await readLimited(response.body as AsyncIterable<Uint8Array> | null)
  const all = { ...endToEnd(response.headers), 'set-cookie': response.headers.getSetCookie() }
  return whole && { status: response.status, headers: all, body: whole }
}

type Handlers = {
  /** With no answer, the connection is dropped. `left` aborts once the App stops waiting. */
  answer(asked: Asked, left: AbortSignal): Promise<Answered | undefined>
  onTooLarge(): void
}

/** Stands where a vendor would, on a loopback port of its own. */
export async function startRelay({ answer, onTooLarge }: Handlers) {
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { method = 'GET', url: target = '', headers } = request
    // An App is no browser, and asks by the address that it was given.
    if (`http://${headers.host}` !== relay.url || headers['sec-fetch-site'] || target[0] !== '/') {
      return response.writeHead(403).end()
    }
    const left = new AbortController()
    response.on('close', () => left.abort())
    const body = await readLimited(request)
    if (!body) onTooLarge()
    const answered = body && (await answer({ method, target, headers, body }, left.signal))
    if (!answered) return response.destroy()
    // An App's error may quote the headers, and must read the same in every run.
    response.sendDate = false
    response.statusCode = answered.status
    for (const [name, value] of Object.entries(answered.headers)) {
      if (!ofTheHop.test(name)) response.setHeader(name, value)
    }
    return response.end(answered.body)
  }
  const server = createServer((request, response) =>
    serve(request, response).catch(() => response.destroy()),
  )
  const relay = await listenWith(server, 0)
  return { ...relay, server }
}
