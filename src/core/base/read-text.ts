import { answerTooLarge, limits, omittedText } from './limits.ts'

/**
 * Replaces each overlong JSON string as it passes, without ever holding all of it. The JSON around
 * it stays valid, so a huge tool result costs neither the cursor nor the events beside it.
 */
export function omitLongStrings(limit: number): TransformStream<string, string> {
  let isInString = false
  let isEscaped = false
  let held = ''
  let length = 0

  function hold(part: string) {
    length += part.length
    held = length > limit ? omittedText : held + part
  }

  return new TransformStream({
    transform(chunk, controller) {
      let passed = ''
      let from = 0
      let openedAt = -1
      for (let at = 0; at < chunk.length; at++) {
        const character = chunk[at]
        if (!isInString) {
          isInString = character === '"'
          openedAt = at + 1
          // No JSON string spans lines, so a broken frame cannot swallow the next one.
        } else if (character === '\n' || character === '\r' || (character === '"' && !isEscaped)) {
          if (openedAt < 0 || at - openedAt > limit) {
            hold(chunk.slice(Math.max(0, openedAt), at))
            passed += chunk.slice(from, Math.max(0, openedAt)) + held
            from = at
            held = ''
            length = 0
          }
          isInString = false
          isEscaped = false
        } else isEscaped = !isEscaped && character === '\\'
      }
      const end = isInString ? Math.max(0, openedAt) : chunk.length
      hold(chunk.slice(end))
      controller.enqueue(passed + chunk.slice(from, end))
    },
    flush: (controller) => controller.enqueue(held),
  })
}

/** A body as it arrives. An empty piece is a sign of life. */
export async function* readPieces(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  // Safari cannot iterate a stream, so it is read by hand.
  const reader = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(omitLongStrings(limits.text))
    .getReader()
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read())
      yield piece.value
  } finally {
    void reader.cancel().catch(() => undefined)
  }
}

/** Like `response.text()`, within the limits. */
export async function readText({ body }: Response): Promise<string> {
  let text = ''
  for await (const piece of body ? readPieces(body) : []) {
    text += piece
    if (text.length > limits.payload) throw answerTooLarge()
  }
  return text
}
