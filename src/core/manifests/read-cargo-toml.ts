import { fieldsOf } from '../base/fields-of.ts'
import { isTable, isTextList, type Path, type Remark, remark, textOf } from './findings.ts'

/** What the files around a `Cargo.toml` say of its crate. */
export interface CrateSurroundings {
  /** The `[workspace]` table that it inherits from. */
  workspace: unknown
  /** It has an `aomi.toml`, or its source declares an App. */
  isApp: boolean
  /** Its `aomi.toml` is that of SDK 8. */
  isPackage: boolean
}

interface Dependency {
  path: Path
  isInherited: boolean
  /** Absent when the workspace that should give it does not. */
  source: Record<string, unknown> | undefined
}

const firstPackageSdk = 8

function findSdk(file: Record<string, unknown>, workspace: unknown): Dependency | undefined {
  const places = [[], ...Object.keys(fieldsOf(file.target)).map((name) => ['target', name])]
  for (const place of places) {
    const { dependencies } = place.reduce((table, key) => fieldsOf(table[key]), file)
    for (const [key, own] of Object.entries(fieldsOf(dependencies))) {
      const isInherited = fieldsOf(own).workspace === true
      const given = isInherited ? fieldsOf(fieldsOf(workspace).dependencies)[key] : own
      const source = isTable(given) ? given : given === undefined ? given : { version: given }
      if ((source?.package ?? key) === 'aomi-sdk')
        return { path: [...place, 'dependencies', key], isInherited, source }
    }
  }
}

function* checkPin({ path, isInherited, source }: Dependency): Generator<Remark> {
  if (!source) {
    const message =
      'aomi-sdk is inherited, but no workspace above this crate gives it, so its pin was not checked.'
    yield remark('warning', path, message)
    return
  }
  const version = textOf(source.version) ?? ''
  const isExact = version.split(',').some((part) => /^\s*=\s*\d+\.\d+\.\d+\S*\s*$/.test(part))
  // A folder, a commit and a tag each hold one version.
  if (isExact || source.path || (source.git && (source.rev || source.tag))) return
  const where = isInherited ? " in the workspace's Cargo.toml" : ''
  if (source.git) {
    const message = `aomi-sdk follows a git branch, so its version can move. Give it a rev or a tag${where}.`
    yield remark('warning', path, message)
    return
  }
  const [least = ''] = /\d+/.exec(version) ?? []
  if (Number(least) >= firstPackageSdk) return
  const example = /\d+\.\d+\.\d+/.exec(version)?.[0] ?? 'x.y.z'
  yield remark(
    'error',
    path,
    `aomi-sdk is not pinned exactly, and Aomi may refuse an App built with another version than its own. Write "=${example}"${where}, with the platform's version.`,
  )
}

/** Holds an App's `Cargo.toml` against Aomi's rules. Any other crate's gives `undefined`. */
export function readCargoToml(
  file: Record<string, unknown>,
  { workspace, isApp, isPackage }: CrateSurroundings,
): Remark[] | undefined {
  if (!isTable(file.package)) return undefined
  const lib = fieldsOf(file.lib)
  const types = lib['crate-type'] ?? lib.crate_type
  const isLoadable = isTextList(types) && types.includes('cdylib')
  const sdk = findSdk(file, workspace)
  // A library that Apps share depends on the SDK too, and is no cdylib.
  if (!isApp && !(sdk && isLoadable)) return undefined

  const remarks = sdk && !isPackage ? [...checkPin(sdk)] : []
  if (!sdk)
    remarks.push(remark('note', ['dependencies'], 'There is no aomi-sdk, so no pin was checked.'))
  if (isLoadable) return remarks
  const message = 'Aomi loads an App as a cdylib. Put crate-type = ["cdylib"] under [lib].'
  return [remark('error', ['lib', 'crate-type'], message), ...remarks]
}
