import { fromBase64, toBase64 } from '@exodus/bytes/base64.js'
import { PlaygroundError } from '../../base/errors.ts'
import { markup } from '../../base/markup.ts'
import { checkRecordingSize, type Recording, stringifyRecording } from './recording.ts'

/** The build of `src/saved-page`, as HTML that is the same in every saved page. */
export interface PageShell {
  head: string
  body: string
}

/** Small enough for any mail or chat tool to carry. */
const maxPageBytes = 3_000_000

export const packedRecordingId = 'aomi-playground-recording'
const packedPattern = new RegExp(`<script[^<>]{1,80}${packedRecordingId}[^<>]{0,80}>([^<]*)`)

/** Gzip fits a long thread in, and base64 has no character that means anything in HTML. */
async function pack(text: string): Promise<string> {
  const zipped = new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))
  return toBase64(new Uint8Array(await new Response(zipped).arrayBuffer()))
}

/** A recording's JSON, from the element that holds it. */
export async function unpackRecording(packed: string): Promise<string> {
  let size = 0
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length
      checkRecordingSize(size)
      output.enqueue(chunk)
    },
  })
  try {
    const zipped = new Blob([new Uint8Array(fromBase64(packed.replace(/\s/g, '')))]).stream()
    const bytes = zipped.pipeThrough(new DecompressionStream('gzip')).pipeThrough(limit)
    return await new Response(bytes).text()
  } catch (cause) {
    checkRecordingSize(size)
    throw new PlaygroundError('bad-input', 'The recording in this page is damaged or cut short.', {
      hint: 'Ask for the file again.',
      cause,
    })
  }
}

/** A recording's JSON, from a file that is either that or a saved web page. */
export async function recordingTextIn(file: string): Promise<string> {
  if (!file.trimStart().startsWith('<')) return file
  const packed = packedPattern.exec(file)?.[1]
  if (packed !== undefined) return unpackRecording(packed)
  throw new PlaygroundError('bad-input', 'This is a web page, but it holds no recording.', {
    hint: 'Use a file that the playground saved, under Share.',
  })
}

/** One HTML file that plays the recording. */
export async function toWebPage(recording: Recording, { head, body }: PageShell): Promise<string> {
  const title = markup`${recording.title.slice(0, 200)} · Recording of ${recording.app.slice(0, 100)}`
  const page = `<!doctype html>
<html lang="en" data-presenting>
<head>
<meta charset="utf-8">
<title>${title.source}</title>
<script type="text/plain" id="${packedRecordingId}">${await pack(stringifyRecording(recording))}</script>
${head}
</head>
<body>
${body}
</body>
</html>
`
  const { size } = new Blob([page])
  if (size < maxPageBytes) return page
  const megabytes = (Math.ceil(size / 100_000) / 10).toFixed(1)
  throw new PlaygroundError(
    'bad-input',
    `This page would be ${megabytes} MB even when compressed, and it must be under 3 MB.`,
    { hint: 'Record a shorter thread, or send the file from Save recording.' },
  )
}
