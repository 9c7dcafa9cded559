import { readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { decodeFile } from '#core/decode-file.ts'

/** The nearest folder at or above a file that holds a plugin's package. */
export async function findCrate(file: string): Promise<string | undefined> {
  for (let folder = resolve(file); ; folder = dirname(folder)) {
    const text = await readFile(join(folder, 'Cargo.toml'))
      .then((bytes) => decodeFile(bytes, 'Cargo.toml'))
      .catch(() => '')
    if (text && (await isPlugin(text))) return folder
    if (folder === dirname(folder)) return undefined
  }
}

type CargoToml = {
  package?: unknown
  lib?: { 'crate-type'?: unknown; crate_type?: unknown }
  dependencies?: Record<string, unknown>
}

async function isPlugin(text: string): Promise<boolean> {
  const { parse } = await import('smol-toml')
  try {
    const { package: about, lib, dependencies }: CargoToml = parse(text)
    const types = [lib?.['crate-type'] ?? lib?.crate_type].flat()
    return Boolean(about && (types.includes('cdylib') || dependencies?.['aomi-sdk']))
  } catch {
    // A plugin with a typo in this file is still the one meant, and cargo will name the typo.
    return /cdylib|aomi-sdk/.test(text)
  }
}
