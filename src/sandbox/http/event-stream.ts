import type { Context } from 'hono'

export type EventStream = {
  /** Resolves once the reader wants more, or has left. */
  write(text: string): Promise<void>
  send(frame: { event?: string; id?: string; data: string }): Promise<void>
  /** Aborts when the reader leaves. */
  left: AbortSignal
}

const headers = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' }

/** Sends events for as long as `work` lasts. Hono's own helper chains three streams to do so. */
export function eventStream(c: Context, work: (stream: EventStream) => Promise<void>): Response {
  const left = new AbortController()
  const waiting: (() => void)[] = []
  const resume = () => {
    for (const go of waiting.splice(0)) go()
  }
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      let isOver = false
      async function write(text: string) {
        if (isOver || left.signal.aborted) return
        controller.enqueue(Buffer.from(text))
        if (controller.desiredSize === 1) return
        await new Promise<void>((resolve) => waiting.push(resolve))
      }
      const send: EventStream['send'] = ({ event, id, data }) => {
        const lines = data.split(/\r\n?|\n/).map((line) => `data: ${line}`)
        const frame = [event && `event: ${event}`, ...lines, id && `id: ${id}`]
        return write(`${frame.filter(Boolean).join('\n')}\n\n`)
      }
      void work({ write, send, left: left.signal })
        .catch(console.error)
        .finally(() => {
          isOver = true
          if (!left.signal.aborted) controller.close()
        })
    },
    pull: resume,
    cancel() {
      left.abort()
      resume()
    },
  })
  return c.body(body, 200, { ...headers, 'Transfer-Encoding': 'chunked' })
}
