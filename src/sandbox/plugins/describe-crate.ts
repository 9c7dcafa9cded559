import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeFile } from '#core/base/decode-file.ts'
import { fieldsOf } from '#core/base/fields-of.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'

/** The `description` of a crate's package. One that is inherited from a workspace is not followed. */
export async function describeCrate(crate: string): Promise<string | undefined> {
  const { parse } = await import('smol-toml')
  const { description } = await readFile(join(crate, 'Cargo.toml'))
    .then((bytes) => fieldsOf(parse(decodeFile(bytes, 'Cargo.toml')).package))
    // Cargo has the last word on this file, and a line of description is no reason to stop.
    .catch(() => fieldsOf(undefined))
  return typeof description === 'string' ? description.replace(/\s+/g, ' ').trim() : undefined
}

/** The first prompt of the crate's `test.json`. What is wrong with that file is for `check` to say. */
export async function openingOf(crate: string): Promise<string | undefined> {
  const parsed = await readFile(join(crate, 'test.json'))
    .then((bytes) => parseJourney(decodeFile(bytes, 'test.json')))
    .catch(() => undefined)
  return parsed?.kind === 'runnable' ? parsed.journey.turns[0]?.prompt : undefined
}
