import { basename } from 'node:path'
import { messageOf } from '#core/errors.ts'
import { plural } from '#core/format.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import { checkManifest } from '#core/manifests/check-manifest.ts'
import type { Finding } from '#core/manifests/findings.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { findFiles, isJourneyPath } from './journeys/find-files.ts'
import { findingLine } from './journeys/finding-line.ts'
import { readLimited } from './journeys/read-limited.ts'
import type { CommandContext } from './open-backend.ts'
import { untilAborted } from './until-aborted.ts'

const journeyKinds = {
  runnable: 'journey',
  invalid: 'journey',
  draft: 'draft',
  'older-format': 'app_test.json',
}

/** By its keys and not by parsing, so that a broken file is still held to the right rules. */
function isManifest(file: string, text: string): boolean {
  if (/\.toml$/i.test(file)) return true
  if (isJourneyPath(file) || /"(user_story|turns|prompt_turns)"\s*:/.test(text)) return false
  return /"(tools|sdk_version|preamble)"\s*:|^\s*\[app\]/m.test(text)
}

async function checkFile(file: string): Promise<{ kind: string; findings: Finding[] }> {
  const text = await readLimited(file).catch((cause) => ({ cause }))
  if (typeof text !== 'string') {
    return { kind: 'unreadable', findings: [{ level: 'error', message: messageOf(text.cause) }] }
  }
  if (isManifest(file, text)) return checkManifest(text)
  const { kind, findings } = parseJourney(text)
  return { kind: journeyKinds[kind], findings }
}

/** Validates journeys and manifests, with no backend. */
export async function checkFiles(
  { paths, json }: { paths: string[]; json?: boolean },
  { terminal, signal }: CommandContext,
): Promise<ExitStatus> {
  const isWanted = (file: string) => isJourneyPath(file) || basename(file) === 'aomi.toml'
  const files = []
  for (const file of await untilAborted(findFiles(paths, isWanted), signal)) {
    const { kind, findings } = await untilAborted(checkFile(file), signal)
    files.push({ file, kind, valid: findings.every(({ level }) => level !== 'error'), findings })
  }

  if (json) terminal.json({ valid: files.every(({ valid }) => valid), files })
  else {
    for (const { file, findings } of files) {
      for (const finding of findings) terminal.line(findingLine(file, finding))
    }
    const levels = files.flatMap(({ findings }) => findings.map(({ level }) => level))
    const counts = ['error', 'warning', 'note'].map((wanted) =>
      plural(levels.filter((level) => level === wanted).length, wanted),
    )
    terminal.line(`Checked ${plural(files.length, 'file')}: ${counts.join(', ')}`)
  }
  if (files.some(({ valid, kind }) => !valid && kind !== 'unreadable')) return exitStatus.failed
  return files.every(({ valid }) => valid) ? exitStatus.passed : exitStatus.couldNotRun
}
