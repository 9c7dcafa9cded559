import { existsSync } from 'node:fs'
import { readFile, realpath, stat } from 'node:fs/promises'
import { basename, dirname, extname, join, resolve } from 'node:path'
import { decodeFile } from '#core/base/decode-file.ts'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'

const hint = "Give --plugin your crate's folder, or a library built from it (.so, .dylib or .dll)."

/** Tells a crate from a built library, and refuses what is neither. */
export async function locatePlugin(path: string): Promise<{ crate: string } | { library: string }> {
  const found = await stat(path).catch((cause) => {
    const message =
      cause.code === 'ENOENT' ? `There is nothing at ${path}.` : `Cannot read ${path}.`
    throw new PlaygroundError('bad-input', message, { hint, detail: messageOf(cause), cause })
  })
  if (found.isFile() && extname(path) === '.wasm') throw webAssembly(path)
  if (found.isFile() && !['Cargo.toml', 'aomi.toml'].includes(basename(path))) {
    return { library: resolve(path) }
  }
  const crate = await realpath(found.isFile() ? dirname(path) : path)
  const aomiToml = await readFile(join(crate, 'aomi.toml'))
    .then((bytes) => decodeFile(bytes, 'aomi.toml'))
    .catch(() => '')
  const hasTable = (name: string) => new RegExp(`^\\s*\\[\\s*${name}\\s*\\]`, 'm').test(aomiToml)
  if (hasTable('package') && !hasTable('app')) throw webAssembly(path)
  if (!existsSync(join(crate, 'Cargo.toml'))) {
    throw new PlaygroundError('bad-input', `${path} has no Cargo.toml.`, { hint })
  }
  return { crate }
}

function webAssembly(path: string) {
  const message = `${path} is a WebAssembly package of SDK 8, which the playground cannot run.`
  return new PlaygroundError('unsupported', message, {
    hint: 'Deploy it and use --backend-url, or give --plugin a native App of SDK 0.1.15 to 7.',
  })
}
