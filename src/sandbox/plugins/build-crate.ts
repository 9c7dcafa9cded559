import { readFile } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { PlaygroundError } from '#core/base/errors.ts'
import type { LoadOptions } from './plugin.ts'
import { runCargo } from './run-cargo.ts'

type Target = { crate_types: string[]; src_path: string }
type Metadata = {
  packages: {
    id: string
    name: string
    version: string
    manifest_path: string
    targets: Target[]
  }[]
  workspace_root: string
  target_directory: string
}
type Message = {
  package_id?: string
  manifest_path?: string
  target?: Target
  filenames?: string[]
  message?: { level: string; rendered: string | null }
}

const isLibrary = (target: Target | undefined) => target?.crate_types.includes('cdylib')

/**
 * Builds a crate and gives its library's path. `onSource` hears of each file and source folder
 * that the build depends on, even when it fails.
 */
export async function buildCrate(
  folder: string,
  options: LoadOptions,
  onSource: (path: string) => void,
): Promise<string> {
  const { crate, workspace_root: root, target_directory: output } = await describe(folder, options)
  for (const name of [
    'Cargo.toml',
    'rust-toolchain',
    'rust-toolchain.toml',
    '.cargo/config.toml',
  ]) {
    for (const place of [folder, root]) onSource(join(place, name))
  }
  const flags = ['--lib', `--package=${crate.name}@${crate.version}`, '--message-format=json']
  const { ok, stdout, stderr } = await runCargo(folder, ['build', ...flags], options)
  // A procedural macro may print here too.
  const messages = stdout
    .split('\n')
    .filter((line) => line.startsWith('{"reason":'))
    .map((line): Message => JSON.parse(line))

  for (const { package_id: id, manifest_path: manifest, target } of messages) {
    if (!id?.includes('path+file:') || !manifest || !target) continue
    onSource(manifest)
    onSource(target.crate_types.includes('bin') ? target.src_path : dirname(target.src_path))
  }
  if (!ok) {
    const errors = messages.flatMap(({ message }) =>
      message?.level.startsWith('error') ? [message.rendered] : [],
    )
    const detail = options.filter.output(errors.join('')) + stderr
    for (const [, missing = ''] of detail.matchAll(/couldn't read `(.+?)`/g)) {
      onSource(resolve(root, missing))
    }
    throw doesNotBuild(folder, detail)
  }

  const library = messages
    .filter(({ package_id: id, target }) => id === crate.id && isLibrary(target))
    .flatMap(({ filenames }) => filenames ?? [])
    .find((file) => /\.(so|dylib|dll)$/.test(file))
  if (!library) {
    throw new PlaygroundError('bad-input', `cargo built no native library for ${crate.name}.`, {
      hint: 'Take out the build.target setting or CARGO_BUILD_TARGET, so that it builds for this machine.',
    })
  }
  for (const source of await sourcesOf(library)) {
    if (!source.startsWith(output + sep)) onSource(resolve(root, source))
  }
  return library
}

async function describe(folder: string, options: LoadOptions) {
  const args = ['metadata', '--no-deps', '--format-version=1']
  const { ok, stdout, stderr } = await runCargo(folder, args, options)
  if (!ok) throw doesNotBuild(folder, stderr)
  const metadata: Metadata = JSON.parse(stdout)
  const folderOf = (member: { manifest_path: string }) => dirname(member.manifest_path)
  const crate = metadata.packages.find((member) => relative(folder, folderOf(member)) === '')
  if (!crate) {
    const plugins = metadata.packages.filter(({ targets }) => targets.some(isLibrary))
    const members = (plugins.length > 0 ? plugins : metadata.packages).map(folderOf)
    throw new PlaygroundError('bad-input', `${folder} is a workspace, and not one App's crate.`, {
      hint: `Give --plugin the folder of one of its members: ${members.join(', ') || 'it has none'}.`,
    })
  }
  if (!crate.targets.some(isLibrary)) {
    throw new PlaygroundError(
      'bad-input',
      `${crate.name} is not a cdylib, so it cannot be loaded.`,
      {
        hint: 'Add crate-type = ["cdylib"] under [lib] in its Cargo.toml.',
      },
    )
  }
  return { ...metadata, crate }
}

/** Cargo lists them beside the library, as a Makefile rule. It has what `include_str!` read. */
async function sourcesOf(library: string): Promise<string[]> {
  const rule = await readFile(library.replace(/\.\w+$/, '.d'), 'utf8').catch(() => '')
  const [, ...sources] = rule.trim().split(/(?<!\\) /)
  return sources.map((source) => source.replaceAll('\\ ', ' '))
}

function doesNotBuild(folder: string, detail: string) {
  return new PlaygroundError('bad-input', `${basename(folder)} does not build.`, {
    hint: 'Fix the error that cargo reports.',
    detail,
  })
}
