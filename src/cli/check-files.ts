import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { PlaygroundError } from '#core/base/errors.ts'
import { plural } from '#core/base/format.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { checkBuiltManifest } from '#core/manifests/check-manifest.ts'
import type { Manifest } from '#sandbox/plugins/plugin.ts'
import { checkFile, type FileReport } from './check-file.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { findFiles, isJourneyPath } from './journeys/find-files.ts'
import { findingLine } from './journeys/finding-line.ts'
import type { CommandContext } from './open-backend.ts'
import { type OwnAppFlags, withPlugins } from './own-apps.ts'
import type { Terminal } from './terminal.ts'

type CheckFlags = OwnAppFlags & { paths: string[]; json?: boolean; style?: boolean }
type LoadedPlugin = { path: string; manifest: Manifest }
type Checked = FileReport & { file: string }

const appFiles = ['aomi.toml', 'Cargo.toml']
const isWanted = (file: string) => isJourneyPath(file) || appFiles.includes(basename(file))
const isFolder = (path: string) => statSync(path).isDirectory()

function appFolderAround(folder: string): string | undefined {
  if (appFiles.some((name) => existsSync(join(folder, name)))) return folder
  return dirname(folder) === folder ? undefined : appFolderAround(dirname(folder))
}

const appFolderOf = (file: string) => appFolderAround(realpathSync(dirname(file)))

/** A file is held against the plugin that it names or lies in, and never against another App's. */
function manifestFinder(plugins: LoadedPlugin[], files: string[]) {
  const folders = new Map(files.map((file) => [file, appFolderOf(file)]))
  const isOneApp = new Set([...folders.values()].filter(Boolean)).size === 1
  return (file: string, app: string | undefined) => {
    const folder = folders.get(file)
    return plugins.find(({ path, manifest }) => {
      if (app) return app === manifest.name
      if (folder && isFolder(path)) return folder === realpathSync(path)
      return plugins.length === 1 && (!folder || isOneApp)
    })?.manifest
  }
}

function checkPlugin({ path, manifest }: LoadedPlugin): Checked {
  return { file: path, kind: 'plugin manifest', findings: checkBuiltManifest(manifest.text) }
}

function report(checked: Checked[], { json, style }: CheckFlags, terminal: Terminal): ExitStatus {
  const files = checked.map(({ file, kind, findings }) => {
    return { file, kind, valid: findings.every(({ level }) => level !== 'error'), findings }
  })
  if (json) terminal.json({ valid: files.every(({ valid }) => valid), files })
  else {
    for (const { file, findings } of files) {
      for (const finding of findings) {
        if (style || !finding.style) terminal.line(findingLine(file, finding))
      }
    }
    const folded = style
      ? []
      : files.flatMap(({ findings }) => findings.filter((each) => each.style))
    if (folded.length > 0)
      terminal.line(`${plural(folded.length, 'note')} on style. Add --style to list each.`)
    const levels = files.flatMap(({ findings }) => findings.map(({ level }) => level))
    const counts = ['error', 'warning', 'note'].map((wanted) =>
      plural(levels.filter((level) => level === wanted).length, wanted),
    )
    terminal.line(`Checked ${plural(files.length, 'file')}: ${counts.join(', ')}`)
  }
  if (files.some(({ valid, kind }) => !valid && kind !== 'unreadable')) return exitStatus.failed
  return files.every(({ valid }) => valid) ? exitStatus.passed : exitStatus.couldNotRun
}

/** Validates journeys, manifests and crates, with no backend, and holds them against `plugins`. */
export async function checkFiles(
  flags: CheckFlags,
  { terminal, signal }: CommandContext,
  plugins: LoadedPlugin[] = [],
): Promise<ExitStatus> {
  const { paths } = flags
  const searched = paths.length > 0 ? paths : plugins.map(({ path }) => path).filter(isFolder)
  const files = searched.length > 0 ? await untilAborted(findFiles(searched, isWanted), signal) : []
  const findManifest = manifestFinder(plugins, files)
  const checked = plugins.map(checkPlugin)
  for (const file of files) {
    const found = await untilAborted(
      checkFile(file, (app) => findManifest(file, app)),
      signal,
    )
    if (found) checked.push({ file, ...found })
  }
  if (checked.length > 0) return report(checked, flags, terminal)
  throw new PlaygroundError('bad-input', 'There is nothing to check.', {
    hint: "Give an App's folder, a journey, an aomi.toml, a plugin manifest or --plugin. A crate counts as an App if it has an aomi.toml or is built on aomi-sdk.",
  })
}

/** Runs no code unless `--plugin` is given. */
export function check(flags: CheckFlags, context: CommandContext): Promise<ExitStatus> {
  return withPlugins({ ...flags, isOnlyChecked: true }, context, (plugins) => {
    const loaded = plugins.map(({ build: { manifest } }, index) => {
      return { path: flags.plugin?.[index] ?? manifest.name, manifest }
    })
    return checkFiles(flags, context, loaded)
  })
}
