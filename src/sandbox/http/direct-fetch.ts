import { setImmediate as nextTick } from 'node:timers/promises'
import { untilAborted } from '#core/base/until-aborted.ts'

export type Handler = (request: Request, env: object) => Response | Promise<Response>

/** A body that is still being written, with a way to break it off as a lost connection would. */
function breakable(body: ReadableStream, signal: AbortSignal) {
  const reader = body.getReader()
  let breakOff = (_reason: unknown) => {}
  const onAbort = () => breakOff(signal.reason)
  const release = () => {
    signal.removeEventListener('abort', onAbort)
    void reader.cancel().catch(() => undefined)
  }
  const stream = new ReadableStream({
    start(controller) {
      breakOff = (reason) => {
        controller.error(reason)
        release()
      }
    },
    async pull(controller) {
      const { done, value } = await reader.read()
      if (!done) return controller.enqueue(value)
      signal.removeEventListener('abort', onAbort)
      if (controller.desiredSize !== null) controller.close()
    },
    cancel: release,
  })
  signal.addEventListener('abort', onAbort)
  return { stream, breakOff }
}

/**
 * A `fetch` for a client in the servers' own process. A request for one of their origins goes to
 * its handler, guards and all, without the socket, which costs more than all the rest.
 */
export function directFetch(servers: ReadonlyMap<string, Handler>): typeof fetch {
  return async (input, init) => {
    const { origin, host } = new URL(input instanceof Request ? input.url : input)
    const handler = servers.get(origin)
    if (!handler) return fetch(input, init)
    // A handler hears of an abort by its body's cancellation. A signal would keep the request in memory.
    const request = new Request(input, { ...init, signal: null })
    const signal = init?.signal ?? (input instanceof Request ? input : request).signal
    request.headers.set('Host', host)
    // Otherwise a round that waits for nothing outside would keep timers and Ctrl-C waiting.
    await nextTick()
    signal.throwIfAborted()
    let open: ReturnType<typeof breakable> | undefined
    const outgoing = { destroy: () => open?.breakOff(new TypeError('The connection was lost.')) }
    const response = await untilAborted(Promise.resolve(handler(request, { outgoing })), signal)
    if (response.headers.get('Content-Type') !== 'text/event-stream' || !response.body) {
      return response
    }
    open = breakable(response.body, signal)
    return new Response(open.stream, response)
  }
}
