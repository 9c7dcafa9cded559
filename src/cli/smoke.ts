import { type AppDescriptor, appReference, resolveApp } from '#core/backend/apps.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import { jsonReport } from '#core/journeys/reports/json-report.ts'
import { smokeJourney } from '#core/journeys/smoke/smoke-journey.ts'
import { smokeRow, smokeTable } from '#core/journeys/smoke/smoke-table.ts'
import type { ExitStatus } from './exit-status.ts'
import { explainError } from './explain-error.ts'
import { knownApps } from './find-app.ts'
import { couldNotRun, exitStatusOf } from './journeys/outcome.ts'
import { prepareReports, type ReportFlags, writeReports } from './journeys/report-files.ts'
import { type RunFlags, runFiles } from './journeys/run-files.ts'
import { RunPrinter } from './journeys/run-printer.ts'
import {
  type BackendFlags,
  type CommandContext,
  type OpenBackend,
  openBackend,
} from './open-backend.ts'
import { keysIn, variablesOf } from './smoke-keys.ts'

interface SmokeFlags
  extends Omit<BackendFlags, 'model'>,
    ReportFlags,
    Pick<RunFlags, 'model' | 'concurrency' | 'expectRelease' | 'timeout'> {
  names: string[]
  prompt?: string
  json?: boolean
}

/** Each App once, by the text that stands for it. One that is not listed may still answer. */
function chooseApps(names: string[], listed: AppDescriptor[]): string[] {
  const referenceTo = (app: AppDescriptor) => appReference(app, listed)
  const named = names.flatMap((name) => {
    const { matches } = resolveApp(name, listed)
    return matches.length > 0 ? matches.map(referenceTo) : name
  })
  const chosen = [...new Set(names.length > 0 ? named : listed.map(referenceTo))]
  if (chosen.length > 0) return chosen
  throw new PlaygroundError('bad-input', 'The backend lists no Apps.', {
    hint: 'Name the Apps to ask.',
  })
}

/** Asks each App one prompt, as a journey of one turn, and reports as `test` does. */
export async function smoke(flags: SmokeFlags, context: CommandContext): Promise<ExitStatus> {
  const { terminal, signal } = context
  const keys = keysIn(process.env)
  const journey = smokeJourney(flags.prompt)
  const printer = new RunPrinter(terminal, flags)
  await prepareReports(flags, [])

  async function askAll(opened: OpenBackend): Promise<JourneyResult[]> {
    const { backend, guest, sandbox, own } = opened
    const names = flags.names.length > 0 ? flags.names : own
    const listing = names.length > 0 || sandbox ? knownApps(opened) : backend.listApps(guest.token)
    const listed = await untilAborted(listing, signal)
    const chosen = chooseApps(names, listed).map((app) => ({ app, ...resolveApp(app, listed) }))
    const all = [...listed, ...chosen.map(({ target }) => target)]
    if (names.length === 0) {
      // Where only its key lists a private App, a key that has lapsed would drop it in silence.
      const used = listed.flatMap((app) => variablesOf(app, all))
      for (const variable of [...keys.keys()].filter((one) => !used.includes(one)))
        terminal.warn(`${variable} fits no single listed App, so no App is asked with it.`)
    }

    const skipped: JourneyResult[] = []
    const asked = chosen.flatMap(({ app, target, matches }) => {
      const variables = variablesOf(target, all)
      const key = variables.map((variable) => keys.get(variable)).find(Boolean)
      if (matches[0]?.isPrivate && !key && !flags.apiKey?.trim() && !sandbox) {
        const reason = `It is private, and has no key. Set ${variables[0] ?? 'AOMI_API_KEY'}.`
        skipped.push({ file: app, runs: [], notRun: { kind: 'skipped', reason } })
        return []
      }
      const options = { backend: opened.backendWith(key), needsAnswer: true }
      return { file: app, app, journey, options }
    })
    for (const result of skipped) printer.notRun(result)
    const ran = await runFiles(
      asked,
      { ...flags, descriptors: 'off' },
      { ...context, opened, printer },
    )
    if (signal.aborted) explainError(signal.reason, terminal)
    if (asked.length === 0) terminal.warn('Every App was skipped, so nothing was tested.')
    return [...ran, ...skipped]
  }

  const found = await openBackend(
    { ...flags, appKeys: [...keys.values()], usesSandboxKeys: true, defersChains: true },
    context,
    askAll,
  ).catch((caught) =>
    couldNotRun(flags.names.length > 0 ? flags.names : ['Every App'], caught, context),
  )
  const results = found.map((result) => terminal.withoutCredentials(result))
  const apps = results.map(smokeRow)
  const table = smokeTable(apps)
  printer.summary(results, table)
  await writeReports(flags, results, { smokeTable: table })
  if (flags.json) terminal.json({ ...jsonReport(results), apps })
  return exitStatusOf(results)
}
