import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeFile } from '#core/decode-file.ts'
import { fieldsOf } from '#core/fields-of.ts'

/** The `description` of a crate's package. One that is inherited from a workspace is not followed. */
export async function describeCrate(crate: string): Promise<string | undefined> {
  const { parse } = await import('smol-toml')
  const { description } = await readFile(join(crate, 'Cargo.toml'))
    .then((bytes) => fieldsOf(parse(decodeFile(bytes, 'Cargo.toml')).package))
    // Cargo has the last word on this file, and a line of description is no reason to stop.
    .catch(() => fieldsOf(undefined))
  return typeof description === 'string' ? description.replace(/\s+/g, ' ').trim() : undefined
}
