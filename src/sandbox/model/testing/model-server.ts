import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { anthropic } from './stand-ins/anthropic.ts'
import { compatible, openrouter } from './stand-ins/chat-completions.ts'
import { openai } from './stand-ins/openai.ts'
import { countTokens, demand, Refusal } from './stand-ins/parts.ts'

const standIns = {
  '/v1/messages': anthropic,
  '/v1/responses': openai,
  '/v1/chat/completions': compatible,
  '/api/v1/chat/completions': openrouter,
}

/** Makes the calls that the last message suggests, as an obedient model does. Otherwise, nothing. */
export function followRoutes({ last }) {
  const calls = [...last.matchAll(/^Suggested next call: (\S+) (.*)$/gm)].map(([, name, args]) => ({
    name,
    args,
  }))
  return calls.length > 0 ? { calls } : undefined
}

/** A model that does what the example App's journey asks. */
export function tipper(request) {
  const [, amount_eth, to] = /^Tip (\S+) ETH to (\w+)/.exec(request.last) ?? []
  if (to) return { calls: [{ name: 'send_tip', args: { to, amount_eth } }] }
  if (request.last.startsWith('Split'))
    return { calls: [{ name: 'split_bill', args: { total_eth: '0.3', people: 3 } }] }
  return followRoutes(request) ?? { text: 'Done.' }
}

/**
 * Every provider on loopback, each refusing what the real one refuses. `decide` gets each request
 * that keeps the rules, and gives `{ status, body, headers? }` to fail, or a reply:
 * `{ reasoning?, text?, calls?: [{ name, args, id? }], ending?, usage?: { input, cached, output }, cost? }`.
 * `frames` sends only so many of its frames, `holdOpen` delays its end, and `hangUp` gives none.
 */
export async function startModelServer(decide, models = ['test-model']) {
  const requests = []
  const refusals = []
  /** What was given with each call's id, and must come back with it. */
  const issued = new Map()
  /** The tokens of the last prompt of each thread, which is known by its first message. */
  const cache = new Map()

  function usageOf(standIn, { raw, body }, { text = '', reasoning = '', usage }) {
    const input = countTokens(raw)
    const thread = JSON.stringify((body.input ?? body.messages).find(({ role }) => role === 'user'))
    const cached = standIn.caches(body) ? Math.min(cache.get(thread) ?? 0, input) : 0
    cache.set(thread, input)
    const output = 1 + countTokens(text + reasoning)
    return usage ? { cached: 0, output, ...usage } : { input, cached, output }
  }

  const server = createServer(async (incoming, response) => {
    const { url, headers } = incoming
    const send = (status, body, more?) =>
      response
        .writeHead(status, { 'Content-Type': 'application/json', ...more })
        .end(JSON.stringify(body))
    if (/\/models(\?|$)/.test(url)) return send(200, { data: models.map((id) => ({ id })) })
    const standIn = standIns[url]
    if (!standIn) return send(404, { error: { message: 'Not found.' } })
    const raw = await readText(incoming)
    const body = JSON.parse(raw)
    /** `last` is what has come since the model last spoke: a prompt, or its calls' results. */
    const request = { url, headers, raw, body, key: standIn.keyOf(headers), ...standIn.read(body) }
    try {
      demand(models.includes(body.model), `model: ${body.model}`, { status: 404 })
      standIn.enforce(request, issued)
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal
      refusals.push(refusal.message)
      return send(refusal.status, standIn.error(refusal))
    }
    requests.push(request)
    const reply = await decide(request)
    if (reply.hangUp) return incoming.socket.end()
    if (reply.status) return send(reply.status, reply.body, reply.headers)

    const calls = (reply.calls ?? []).map(({ name, args = {}, id = `call_${randomUUID()}` }) => ({
      ...{ id, name },
      args: typeof args === 'string' ? args : JSON.stringify(args),
    }))
    const usage = usageOf(standIn, request, reply)
    const frames = standIn.frames({ ...reply, calls, usage }, body, issued)
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    for (const frame of frames.slice(0, reply.frames)) response.write(frame)
    await reply.holdOpen
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return {
    url: `${origin}/v1`,
    openRouterUrl: `${origin}/api/v1`,
    requests,
    refusals,
    stop: () => void server.close().closeAllConnections(),
  }
}
