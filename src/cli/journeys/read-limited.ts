import { createReadStream } from 'node:fs'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { decodeSource, maxSourceBytes } from '#core/base/decode-file.ts'

/** Stops one byte past the limit, which is enough to refuse the file. */
export async function readLimited(file: string): Promise<string> {
  return decodeSource(await buffer(createReadStream(file, { end: maxSourceBytes })), basename(file))
}
