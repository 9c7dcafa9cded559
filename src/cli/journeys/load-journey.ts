import { basename, dirname, join, resolve } from 'node:path'
import { messageOf } from '#core/base/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import { checkManifest } from '#core/manifests/check-manifest.ts'
import { findCrate } from './find-crate.ts'
import { isInTestsFolder } from './find-files.ts'
import { findingLine } from './finding-line.ts'
import { readLimited } from './read-limited.ts'

interface RunnableFile {
  file: string
  journey: Journey
  /** Absent when it is the App of `plugin`, whose name is known once that is loaded. */
  app: string | undefined
  plugin?: string | undefined
}

export type LoadedFile = RunnableFile | Required<Pick<JourneyResult, 'file' | 'notRun'>>

/** Aomi keeps an App's journeys at `test.json` and `tests/*.json`, beside its `aomi.toml`. */
async function neighbouringApp(file: string): Promise<string | undefined> {
  const folders = [
    ...(basename(file) === 'test.json' ? ['.'] : []),
    ...(isInTestsFolder(file) ? ['..'] : []),
  ]
  for (const folder of folders) {
    const text = await readLimited(join(dirname(file), folder, 'aomi.toml')).catch(() => '')
    const name = new Map(checkManifest(text).facts).get('Name')
    if (name) return name
  }
}

/** Reads a journey and settles its App, or says why it cannot run. */
export async function loadJourney(
  file: string,
  flags: { app?: string; plugin?: string[] | undefined; backendUrl?: string | undefined },
): Promise<LoadedFile> {
  const refuse = (reason: string): LoadedFile => ({ file, notRun: { kind: 'error', reason } })
  const text = await readLimited(file).catch((cause) => ({ cause }))
  if (typeof text !== 'string') return refuse(messageOf(text.cause))

  const parsed = parseJourney(text)
  if (parsed.kind === 'draft') {
    return { file, notRun: { kind: 'draft', reason: 'This is a draft: it has no turns to run.' } }
  }
  if (parsed.kind !== 'runnable') {
    return refuse(parsed.findings.map((finding) => findingLine(file, finding)).join('\n'))
  }
  const { journey } = parsed
  const given = flags.plugin ?? []
  const named = flags.app ?? journey.x_app
  const plugin = given.length > 0 || flags.backendUrl ? undefined : await findCrate(file)
  if (plugin || given.length === 1) return { file, journey, app: named, plugin: plugin ?? given[0] }
  const app = named ?? (await neighbouringApp(file))
  if (app) return { file, journey, app }
  const crate = await findCrate(file)
  const holder = given.find((path) => crate && resolve(path) === resolve(crate))
  if (holder) return { file, journey, app, plugin: holder }
  return refuse(
    'No App is named. Give --app, add "x_app" to the journey, or keep it as test.json or tests/*.json beside an aomi.toml that has a name.',
  )
}
