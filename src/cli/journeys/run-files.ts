import { resolveApp } from '#core/backend/apps.ts'
import { pluginOf, readPluginRelease } from '#core/backend/read-release.ts'
import { messageOf } from '#core/base/errors.ts'
import { plural } from '#core/base/format.ts'
import { sleep } from '#core/base/sleep.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { CostLimit } from '#core/journeys/cost-limit.ts'
import { journeyChainId } from '#core/journeys/journey-chain-id.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { type Job, runRound } from '#core/journeys/run-round.ts'
import { descriptorSources } from '../descriptor-sources.ts'
import { adviceFor } from '../explain-error.ts'
import { knownApps } from '../find-app.ts'
import type { CommandContext, OpenBackend } from '../open-backend.ts'
import { awaitRelease, onlyOnRelease, type ReleaseFlags } from './await-release.ts'
import { forksByChain } from './forks-by-chain.ts'
import type { RunPrinter } from './run-printer.ts'
import { type TapeFlags, tapeUseOf } from './tape-files.ts'
import { withFork } from './with-fork.ts'

export interface RunFlags extends ReleaseFlags, TapeFlags {
  model?: string[] | undefined
  concurrency?: number
  /** In billionths of a dollar. */
  maxCost?: bigint
  forkUrl?: string[] | undefined
  descriptors?: string
}

/** How long a stopped run may take to interrupt its turn and reject what it left pending. */
const cleanUpMs = 5000

const loadItHint =
  "The command ran its own sandbox. Give --plugin with the App's crate, or --backend-url where it is deployed."

/** Runs every file on every model, as often as asked. Results keep that order. */
export async function runFiles(
  files: (Job & { file: string })[],
  flags: RunFlags,
  context: CommandContext & { opened: OpenBackend; printer: RunPrinter },
): Promise<JourneyResult[]> {
  const { repeat = 1, model: models = [undefined], maxCost, forkUrl = [] } = flags
  const { opened, printer, terminal, signal } = context
  const { backend, signIn, sandbox, sandboxFetch, own } = opened
  const apps = files.map(({ app }) => app)
  await awaitRelease(flags, apps, opened, context)
  const builds = new Map<string, string | undefined>()
  for (const name of new Set(apps)) builds.set(name, await readPluginRelease(opened, { name }))
  const costLimit = maxCost === undefined ? undefined : new CostLimit(maxCost)
  const patience = new AbortController()
  signal.addEventListener('abort', () => sleep(cleanUpMs).then(() => patience.abort(signal.reason)))

  const listed = await untilAborted(knownApps(opened), signal)
  const isOwn = (app: string) => pluginOf(sandbox, resolveApp(app, listed).target) !== undefined

  const results: JourneyResult[] = []
  const saved: string[] = []
  const jobs = files.flatMap(({ file, app, journey, options }) => {
    const runs: JourneyRun[] = []
    const fixedRelease = builds.get(app)
    results.push({ file, runs })
    const tape = isOwn(app) ? tapeUseOf(file, flags, (path) => saved.push(path)) : undefined
    return models.flatMap((model, modelIndex) =>
      Array.from({ length: repeat }, (_, index) => {
        const variant = [model, repeat > 1 && `run ${index + 1}`].filter(Boolean).join(', ')
        const name = `${file}${variant && ` (${variant})`}`
        const onTurn = (number: number) => printer.progress(name, number, journey.turns.length)
        const place = modelIndex * repeat + index
        return {
          app,
          journey,
          options: { ...options, model, fixedRelease, tape, onTurn },
          name,
          runs,
          place,
        }
      }),
    )
  })

  function withAdvice(run: JourneyRun): JourneyRun {
    if (!run.error) return run
    const hint = sandbox && run.error.code === 'app-unknown' ? loadItHint : adviceFor(run.error)
    return { ...run, error: { ...run.error, hint } }
  }

  // The command's own sandbox has its forks already.
  const forkFor = await forksByChain(sandbox ? [] : forkUrl, signal)
  let unstarted = 0
  await runRound(jobs, {
    backend,
    signIn,
    sandbox,
    sandboxFetch,
    signal,
    costLimit,
    // No report shows a run's log, and many repeats would fill memory with them.
    dropsLog: true,
    listed,
    concurrency: flags.concurrency,
    descriptors: descriptorSources(flags.descriptors),
    // A scripted App reaches nothing outside the sandbox, but a plugin's requests are real.
    allowMadeUpCallbacks: flags.allowMadeUpCallbacks || (sandbox && own.length === 0),
    around(run, { journey }) {
      const source = forkFor(journeyChainId(journey))
      const running = source ? withFork(source, signal, run) : run()
      // A signal for each run, since Node warns of more than ten listeners on one.
      return untilAborted(running, AbortSignal.any([patience.signal]))
    },
    onEnd({ name, runs, place }, ran, hasStarted) {
      const kept = onlyOnRelease(withAdvice(ran), flags.expectRelease)
      const run = terminal.withoutCredentials(kept)
      runs[place] = run
      if (hasStarted) printer.finished(name, run)
      else unstarted++
    },
  })
  if (flags.record || flags.replay) printer.tapes(results, flags.record ? saved : undefined)
  if (costLimit?.signal.aborted && unstarted > 0) {
    terminal.warn(
      `${plural(unstarted, 'run')} did not start. ${terminal.inline(messageOf(costLimit.signal.reason), 500)}`,
    )
  }
  return results
}
