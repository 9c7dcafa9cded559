import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { maxJourneyBytes } from '#core/journeys/read-journey-text.ts'
import { maxManifestBytes } from '#core/manifests/check-manifest.ts'

/** Stops one byte past the limit, which is enough for a parser to refuse the file. */
export async function readLimited(file: string): Promise<string> {
  const end = Math.max(maxJourneyBytes, maxManifestBytes)
  return (await buffer(createReadStream(file, { end }))).toString()
}
