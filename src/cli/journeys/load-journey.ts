import { basename, dirname, join } from 'node:path'
import { messageOf } from '#core/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import { checkManifest } from '#core/manifests/check-manifest.ts'
import { isInTestsFolder } from './find-files.ts'
import { findingLine } from './finding-line.ts'
import { readLimited } from './read-limited.ts'

export interface RunnableFile {
  file: string
  journey: Journey
  app: string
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
  chosenApp: string | undefined,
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
  const app = chosenApp ?? parsed.journey.x_app ?? (await neighbouringApp(file))
  if (app) return { file, journey: parsed.journey, app }
  return refuse(
    'No App is named. Give --app, add "x_app" to the journey, or keep it as test.json or tests/*.json beside an aomi.toml that has a name.',
  )
}
