import { wireLimits } from './wire-log.ts'

export interface BodyListener {
  onText(text: string): void
  onEnd(ending: 'done' | 'closed' | 'failed', error?: unknown): void
}

/**
 * The same bytes, shown to a listener as they pass. A stream is read only as fast as its reader asks.
 * Any other body is read a little ahead, so that one which nobody reads is recorded too.
 */
export function tapBody(
  body: NonNullable<Response['body']>,
  isStream: boolean,
  { onText, onEnd }: BodyListener,
): NonNullable<Response['body']> {
  const reader = body.getReader()
  const decoder = new TextDecoder()
  let isCancelled = false
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await reader.read().catch((error) => {
          onEnd('failed', error)
          throw error
        })
        if (isCancelled) return
        if (done) {
          onEnd('done')
          controller.close()
        } else {
          onText(decoder.decode(value, { stream: true }))
          controller.enqueue(value)
        }
      },
      cancel(reason) {
        isCancelled = true
        onEnd('closed')
        return reader.cancel(reason)
      },
    },
    { highWaterMark: isStream ? 0 : wireLimits.textCharacters, size: (chunk) => chunk.byteLength },
  )
}
