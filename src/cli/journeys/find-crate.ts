import { dirname, join, resolve } from 'node:path'
import { checkCrate } from '../check-crate.ts'
import { readLimited } from './read-limited.ts'

/**
 * The nearest folder at or above a file that holds an App's crate, as `check` tells one. Building
 * a crate runs its code, so no other kind is taken.
 */
export async function findCrate(file: string): Promise<string | undefined> {
  for (let folder = resolve(file); ; folder = dirname(folder)) {
    const manifest = join(folder, 'Cargo.toml')
    const text = await readLimited(manifest).catch(() => '')
    if (text && (await checkCrate(manifest, text))) return folder
    if (folder === dirname(folder)) return undefined
  }
}
