import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { limits, skippedFrameText } from '../base/limits.ts'
import { readPieces } from '../base/read-text.ts'
import type { ThreadEvent } from '../thread/events.ts'

/** Takes the place of a frame past the limit. */
export const skippedFrame: EventSourceMessage = { data: '' }

/** Tells the user of a skipped frame, once for each place in the thread. */
export function skippedFrameEvent(place: string | undefined): ThreadEvent {
  const id = `skipped:${place}`
  return { type: 'message', id, key: id, sender: 'error', text: skippedFrameText }
}

/** Yields the events of each network chunk. An empty list is a sign of life, such as a comment. */
export async function* readSse(
  body: ReadableStream<BufferSource>,
): AsyncGenerator<EventSourceMessage[]> {
  const frames: EventSourceMessage[] = []
  const parser = createParser({ onEvent: (frame) => frames.push(frame) })
  let unfinished = 0
  /** While a frame is skipped: its last characters, which may be the start of a blank line. */
  let tail: string | undefined

  for await (let piece of readPieces(body)) {
    if (tail !== undefined) {
      const text = tail + piece
      const end = text.search(/\n\r?\n/)
      tail = end < 0 ? text.slice(-2) : undefined
      piece = end < 0 ? '' : text.slice(end)
    }
    parser.feed(piece)
    unfinished = frames.length > 0 ? 0 : unfinished + piece.length
    if (unfinished > limits.payload) {
      parser.reset()
      frames.push(skippedFrame)
      unfinished = 0
      tail = piece.slice(-2)
    }
    yield frames.splice(0)
  }
}
