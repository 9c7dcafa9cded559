import { createParser, type EventSourceMessage } from 'eventsource-parser'

/** Yields the events of each network chunk. An empty list is a sign of life, such as a comment. */
export async function* readSse(
  body: ReadableStream<BufferSource>,
): AsyncGenerator<EventSourceMessage[]> {
  const frames: EventSourceMessage[] = []
  const parser = createParser({ onEvent: (frame) => frames.push(frame) })
  // Safari cannot iterate a stream, so it is read by hand.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader()
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(chunk.value)
    yield frames.splice(0)
  }
}
