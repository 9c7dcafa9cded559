import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { decodeFile } from '#core/base/decode-file.ts'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { type ComparedJourney, parseBaseline } from '#core/journeys/baseline/parse-baseline.ts'

const maxBytes = 100_000_000

export async function readBaseline(file: string): Promise<ComparedJourney[]> {
  const hint = 'Give --baseline a file that test --json printed.'
  const bytes = await buffer(createReadStream(file, { end: maxBytes })).catch((cause) => {
    const message = `The baseline "${file}" cannot be read.`
    throw new PlaygroundError('bad-input', message, { hint, detail: messageOf(cause) })
  })
  if (bytes.length <= maxBytes) return parseBaseline(decodeFile(bytes, file), file)
  throw new PlaygroundError('bad-input', `The baseline "${file}" is over 100 MB.`, { hint })
}
