import { answerTooLarge, limits, omittedText } from './limits.ts'

/**
 * Replaces each overlong JSON string as it passes, without ever holding all of it. The JSON around
 * it stays valid, so a huge tool result costs neither the cursor nor the events beside it.
 */
export function omitLongStrings(limit: number) {
  let isInString = false
  let isEscaped = false
  let held = ''
  let length = 0

  function hold(part: string) {
    length += part.length
    held = length > limit ? omittedText : held + part
  }

  return {
    pass(chunk: string): string {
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
      return passed + chunk.slice(from, end)
    },
    /** The string that the text ended in the middle of. */
    rest: () => held,
  }
}

/** A body as it arrives. An empty piece is a sign of life. */
export async function* readPieces(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  // Safari cannot iterate a stream, and in Node a pipe costs more than a short answer's request.
  const reader = body.getReader()
  const decoder = new TextDecoder()
  const omitter = omitLongStrings(limits.text)
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read())
      yield omitter.pass(decoder.decode(piece.value, { stream: true }))
    yield omitter.pass(decoder.decode()) + omitter.rest()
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
