import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { tapeNameOf } from '#core/base/tapes.ts'
import type { CrateJourney } from '#sandbox/engine/app.ts'
import { isJourneyPath, searchFolder } from './find-files.ts'
import { readLimited } from './read-limited.ts'
import { replayOf } from './tape-files.ts'

/** The journeys that `test` finds in a crate, for the page. Why one cannot be read is for `check` to say. */
export async function crateJourneys(crate: string): Promise<CrateJourney[]> {
  if (!existsSync(join(crate, 'Cargo.toml'))) return []
  const found: CrateJourney[] = []
  for (const path of await searchFolder(crate, isJourneyPath)) {
    const text = await readLimited(path).catch(() => undefined)
    const tape = existsSync(tapeNameOf(path)) ? replayOf(path, {}) : undefined
    if (text) found.push({ file: relative(crate, path).replaceAll(sep, '/'), text, tape })
  }
  return found
}
