import { basename } from 'node:path'
import { messageOf } from '#core/base/errors.ts'
import { isTapeText } from '#core/base/tapes.ts'
import { checkJourneyTools } from '#core/journeys/check-journey-tools.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import { readJourneyText } from '#core/journeys/read-journey-text.ts'
import { checkManifest } from '#core/manifests/check-manifest.ts'
import { type Finding, placed } from '#core/manifests/findings.ts'
import type { Manifest } from '#sandbox/plugins/plugin.ts'
import { checkCrate } from './check-crate.ts'
import { isJourneyPath } from './journeys/find-files.ts'
import { readLimited } from './journeys/read-limited.ts'

export type FileReport = { kind: string; findings: Finding[] }

/** The loaded plugin that a file speaks of, given the App that the file names. */
type FindManifest = (app?: string) => Manifest | undefined

const journeyKinds = {
  runnable: 'journey',
  invalid: 'journey',
  draft: 'draft',
  'older-format': 'app_test.json',
}

/** By its keys and not by parsing, so that a broken file is still held to the right rules. */
function isManifest(file: string, text: string): boolean {
  if (/\.toml$/i.test(file)) return true
  if (isTapeText(text)) return false
  if (isJourneyPath(file) || /"(user_story|turns|prompt_turns)"\s*:/i.test(text)) return false
  return /"(tools|sdk_version|preamble)"\s*:|^\s*\[app\]/m.test(text)
}

function checkJourney(text: string, findManifest: FindManifest): FileReport {
  const parsed = parseJourney(text)
  const report = { kind: journeyKinds[parsed.kind], findings: parsed.findings }
  if (parsed.kind !== 'runnable') return report
  const manifest = findManifest(parsed.journey.x_app)
  const read = manifest && readJourneyText(text)
  if (!read || 'fault' in read) return report
  const names = manifest.tools.map(({ name }) => name)
  const remarks = checkJourneyTools(parsed.journey, { names, namespaces: manifest.namespaces })
  return { ...report, findings: [...placed(remarks, read.locate), ...report.findings] }
}

/** Holds a file to the rules of its kind. The `Cargo.toml` of what is no App has no report. */
export async function checkFile(
  file: string,
  findManifest: FindManifest,
): Promise<FileReport | undefined> {
  const text = await readLimited(file).catch((cause) => ({ cause }))
  if (typeof text !== 'string') {
    return { kind: 'unreadable', findings: [{ level: 'error', message: messageOf(text.cause) }] }
  }
  if (basename(file) === 'Cargo.toml') {
    const findings = await checkCrate(file, text)
    return findings && { kind: 'Cargo.toml', findings }
  }
  if (isManifest(file, text)) return checkManifest(text, findManifest()?.name)
  return checkJourney(text, findManifest)
}
