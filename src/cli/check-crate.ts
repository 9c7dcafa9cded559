import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fieldsOf } from '#core/base/fields-of.ts'
import { parseSavedToml } from '#core/manifests/check-manifest.ts'
import { type Finding, placed, textOf } from '#core/manifests/findings.ts'
import { readCargoToml } from '#core/manifests/read-cargo-toml.ts'
import { readLimited } from './journeys/read-limited.ts'

const textAt = (file: string) => readLimited(file).catch(() => '')

async function tablesAt(file: string) {
  const parsed = parseSavedToml(await textAt(file))
  return fieldsOf('data' in parsed && parsed.data)
}

async function workspaceFrom(folder: string): Promise<unknown> {
  const { workspace } = await tablesAt(join(folder, 'Cargo.toml'))
  return workspace ?? (dirname(folder) === folder ? undefined : workspaceFrom(dirname(folder)))
}

/** The findings on an App's `Cargo.toml`, or `undefined` if nothing shows it to be an App's. */
export async function checkCrate(file: string, text: string): Promise<Finding[] | undefined> {
  const folder = dirname(resolve(file))
  const parsed = parseSavedToml(text)
  const tables = fieldsOf('data' in parsed && parsed.data)
  const source = await textAt(resolve(folder, textOf(fieldsOf(tables.lib).path) ?? 'src/lib.rs'))
  const aomiToml = join(folder, 'aomi.toml')
  const described = await tablesAt(aomiToml)
  const isProjectRoot = 'agents' in described && !described.app && !described.package
  const isApp =
    (existsSync(aomiToml) && !isProjectRoot) ||
    /^(aomi_sdk::)?(dyn_aomi_app|package)!/m.test(source)
  if ('fault' in parsed) return isApp || text.includes('aomi-sdk') ? [parsed.fault] : undefined

  const root = textOf(fieldsOf(tables.package).workspace) ?? '.'
  const remarks = readCargoToml(tables, {
    workspace: await workspaceFrom(resolve(folder, root)),
    isApp,
    isPackage: 'package' in described,
  })
  return remarks && placed(remarks, parsed.locate)
}
