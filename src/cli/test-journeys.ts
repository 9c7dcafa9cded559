import { PlaygroundError } from '#core/base/errors.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { compareResults } from '#core/journeys/baseline/compare-results.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import { jsonReport } from '#core/journeys/reports/json-report.ts'
import { secretsIn } from '#sandbox/chain/fork-secrets.ts'
import type { ExitStatus } from './exit-status.ts'
import { explainError } from './explain-error.ts'
import { findFiles, isJourneyPath } from './journeys/find-files.ts'
import { type LoadedFile, loadJourney } from './journeys/load-journey.ts'
import { couldNotRun, exitStatusOf } from './journeys/outcome.ts'
import { readBaseline } from './journeys/read-baseline.ts'
import { prepareReports, type ReportFlags, writeReports } from './journeys/report-files.ts'
import { type RunFlags, runFiles } from './journeys/run-files.ts'
import { RunPrinter } from './journeys/run-printer.ts'
import { type BackendFlags, type CommandContext, openBackend } from './open-backend.ts'

interface TestFlags extends Omit<BackendFlags, 'model'>, RunFlags, ReportFlags {
  paths: string[]
  app?: string
  baseline?: string
  json?: boolean
}

/** Runs journeys, and reports on every file that was found, whether or not it could run. */
export async function testJourneys(given: TestFlags, context: CommandContext): Promise<ExitStatus> {
  const { terminal, signal } = context
  const { paths, forkUrl = [], apiKey, accountToken } = given
  for (const secret of [apiKey, accountToken, ...forkUrl.flatMap(secretsIn)]) {
    terminal.hide(secret)
  }

  // One command line can then serve both modes.
  const flags: TestFlags = given.replay ? { ...given, model: undefined, forkUrl: undefined } : given
  if (given.replay && (given.model || given.forkUrl)) {
    terminal.warn(
      'A replay takes the model and the fork from the tape, so --model and --fork-url are ignored.',
    )
  }
  if (flags.record && (flags.model?.length ?? 0) > 1) {
    throw new PlaygroundError('bad-input', 'A tape holds one model.', {
      hint: 'Give --record one --model.',
    })
  }
  if (flags.maxCost !== undefined && flags.backendUrl) {
    throw new PlaygroundError('bad-input', 'Another backend does not say what a run costs.', {
      hint: 'Give --max-cost or --backend-url, and not both.',
    })
  }

  const files = await untilAborted(findFiles(paths, isJourneyPath), signal)
  await prepareReports(flags, files.concat(flags.baseline ?? []))
  const baseline = flags.baseline
    ? await untilAborted(readBaseline(flags.baseline), signal)
    : undefined
  const loaded: LoadedFile[] = []
  for (const file of files) loaded.push(await untilAborted(loadJourney(file, flags), signal))
  const runnable = loaded.filter((entry) => 'journey' in entry)
  const unrun = loaded.filter((entry) => 'notRun' in entry).map((entry) => ({ ...entry, runs: [] }))
  const printer = new RunPrinter(terminal, flags)
  for (const result of unrun) printer.notRun(result)

  async function run(): Promise<JourneyResult[]> {
    try {
      const crates = [...new Set(runnable.flatMap(({ plugin }) => plugin ?? []))]
      const plugin = flags.plugin ?? (crates.length > 0 ? crates : undefined)
      const ran = await openBackend(
        { ...flags, plugin, usesSandboxKeys: true, defersChains: true },
        context,
        (opened) => {
          const ownName = (path = '') => opened.own[plugin?.indexOf(path) ?? -1] ?? ''
          const named = runnable.map((each) => ({ ...each, app: each.app ?? ownName(each.plugin) }))
          return runFiles(named, flags, { ...context, opened, printer })
        },
      )
      if (signal.aborted) explainError(signal.reason, terminal)
      return ran
    } catch (caught) {
      return couldNotRun(
        runnable.map(({ file }) => file),
        caught,
        context,
      )
    }
  }

  if (runnable.length === 0) terminal.warn('There is nothing to run.')
  const results = [...unrun, ...(runnable.length > 0 ? await run() : [])]
    .sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file))
    .map((result) => terminal.withoutCredentials(result))
  const comparisons = baseline && compareResults(terminal.withoutCredentials(baseline), results)
  if (comparisons) printer.comparison(comparisons)
  printer.summary(results)
  await writeReports(flags, results, { comparisons })
  if (flags.json) terminal.json({ ...jsonReport(results), comparisons })
  return exitStatusOf(results)
}
