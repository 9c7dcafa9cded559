import { setMaxListeners } from 'node:events'
import { messageOf, toPlaygroundError } from '#core/errors.ts'
import { plural } from '#core/format.ts'
import { CostLimit } from '#core/journeys/cost-limit.ts'
import type { JourneyChain } from '#core/journeys/journey-chain.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { type RunOptions, runJourney } from '#core/journeys/run-journey.ts'
import { sleep } from '#core/sleep.ts'
import { untilAborted } from '#core/until-aborted.ts'
import { descriptorSources } from '../descriptor-sources.ts'
import { adviceFor } from '../explain-error.ts'
import { findApp, knownApps } from '../find-app.ts'
import type { CommandContext, OpenBackend } from '../open-backend.ts'
import { awaitRelease, onlyOnRelease, type ReleaseFlags } from './await-release.ts'
import type { RunnableFile } from './load-journey.ts'
import type { RunPrinter } from './run-printer.ts'
import { withFork } from './with-fork.ts'

export interface RunFlags extends ReleaseFlags {
  repeat?: number
  model?: string[]
  concurrency?: number
  /** In billionths of a dollar. */
  maxCost?: bigint
  allowMadeUpCallbacks?: boolean
  forkUrl?: string | undefined
  descriptors?: string
}

type NamedFile = RunnableFile & { app: string; options?: Partial<RunOptions> }

/** How long a stopped run may take to interrupt its turn and reject what it left pending. */
const cleanUpMs = 5000

const loadItHint =
  "The command ran its own sandbox. Give --plugin with the App's crate, or --backend-url where it is deployed."

/** Runs every file on every model, as often as asked. Results keep that order. */
export async function runFiles(
  files: NamedFile[],
  {
    repeat = 1,
    model: models,
    concurrency = 1,
    maxCost,
    allowMadeUpCallbacks,
    forkUrl,
    descriptors,
    expectRelease,
    timeout,
  }: RunFlags,
  {
    opened,
    printer,
    terminal,
    signal,
  }: CommandContext & { opened: OpenBackend; printer: RunPrinter },
): Promise<JourneyResult[]> {
  const { backend, signIn, sandbox } = opened
  const apps = files.map(({ app }) => app)
  await awaitRelease({ expectRelease, timeout }, apps, opened, { terminal, signal })
  const listed = await untilAborted(knownApps(opened), signal)
  const costLimit = maxCost === undefined ? undefined : new CostLimit(maxCost)
  const patience = new AbortController()
  setMaxListeners(concurrency, patience.signal)
  signal.addEventListener('abort', () => sleep(cleanUpMs).then(() => patience.abort(signal.reason)))

  async function runOnce(
    { journey, app, options }: NamedFile,
    model: string | undefined,
    name: string,
  ) {
    const startedAt = Date.now()
    const runOn = (chain: JourneyChain | undefined) =>
      runJourney(journey, {
        backend,
        signIn,
        app: findApp(app, listed),
        model,
        sandbox,
        chain,
        costLimit,
        descriptors: descriptorSources(descriptors),
        // Nothing outside the command's own sandbox can act on what that sandbox is told.
        allowMadeUpCallbacks: allowMadeUpCallbacks || sandbox !== undefined,
        signal,
        onTurn: (number) => printer.progress(name, number, journey.turns.length),
        ...options,
      })
    try {
      signal.throwIfAborted()
      // The command's own sandbox is on the fork already.
      const running =
        forkUrl && !sandbox
          ? withFork(forkUrl, signal, async (fork) => runOn(fork))
          : runOn(undefined)
      // No report shows a run's log, and many repeats would fill memory with them.
      const run = { ...(await untilAborted(running, patience.signal)), log: [] }
      if (!run.error) return run
      const isNotLoaded = sandbox && run.error.code === 'app-unknown'
      const hint = isNotLoaded ? loadItHint : adviceFor(run.error)
      return { ...run, error: { ...run.error, hint } }
    } catch (caught) {
      const { message, hint, detail } = toPlaygroundError(caught)
      return {
        story: journey.user_story,
        app,
        model,
        protocol: backend.protocol,
        startedAt,
        durationMs: Date.now() - startedAt,
        verdict: 'error',
        error: { message, hint, detail },
        checks: [],
        turns: [],
        problems: [],
        toolCalls: 0,
        log: [],
      } satisfies JourneyRun
    }
  }

  const results: JourneyResult[] = []
  let unstarted = 0
  const jobs = files.flatMap((runnable) => {
    const runs: JourneyRun[] = []
    results.push({ file: runnable.file, runs })
    return (models ?? [undefined]).flatMap((model, modelIndex) =>
      Array.from({ length: repeat }, (_, index) => async () => {
        const variant = [model, repeat > 1 && `run ${index + 1}`].filter(Boolean).join(', ')
        const name = `${runnable.file}${variant && ` (${variant})`}`
        const hasStarted = !signal.aborted && !costLimit?.signal.aborted
        const ran = onlyOnRelease(await runOnce(runnable, model, name), expectRelease)
        const run = terminal.withoutCredentials(ran)
        runs[modelIndex * repeat + index] = run
        if (hasStarted) printer.finished(name, run)
        else unstarted++
      }),
    )
  })
  // The workers draw on one iterator, so each job is taken once.
  const queue = jobs.values()
  const work = async () => {
    for (const job of queue) await job()
  }
  await Promise.all(Array.from({ length: concurrency }, work))
  if (costLimit?.signal.aborted && unstarted > 0) {
    terminal.warn(
      `${plural(unstarted, 'run')} did not start. ${terminal.inline(messageOf(costLimit.signal.reason), 500)}`,
    )
  }
  return results
}
