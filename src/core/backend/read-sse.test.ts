import { expect, test } from 'vitest'
import { readSse } from './read-sse.ts'

test('the same events come out wherever the bytes are cut', async () => {
  const bytes = new TextEncoder().encode(
    ': hello\r\n\r\nevent: page\r\ndata: {"a":\r\ndata: "é日本🦊"}\r\n\r\ndata:tight\n\nevent:resync\ndata: {}\r\n\r\ndata: unfinished',
  )
  const halves = Array.from(bytes, (_, at) => [bytes.slice(0, at), bytes.slice(at)])
  for (const chunks of [...halves, Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
    const frames = []
    for await (const each of readSse(ReadableStream.from(chunks))) frames.push(...each)
    expect(frames).toEqual([
      { event: 'page', data: '{"a":\n"é日本🦊"}' },
      { data: 'tight' },
      { event: 'resync', data: '{}' },
    ])
  }
})
