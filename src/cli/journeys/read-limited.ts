import { createReadStream, readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { decodeSource, maxSourceBytes } from '#core/base/decode-file.ts'

/** Stops one byte past the limit, which is enough to refuse the file. */
export async function readUpTo(file: string, mostBytes: number): Promise<Buffer> {
  const entry = statSync(file, { throwIfNoEntry: false })
  // A stream costs ten times as much, and is for what may be endless or slow, such as a pipe.
  const isSmall = entry?.isFile() && entry.size > 0 && entry.size <= mostBytes
  return isSmall ? readFileSync(file) : buffer(createReadStream(file, { end: mostBytes }))
}

export async function readLimited(file: string): Promise<string> {
  return decodeSource(await readUpTo(file, maxSourceBytes), basename(file))
}
