import type { AppDescriptor } from '../backend/apps.ts'
import { toPlaygroundError } from '../base/errors.ts'
import { findApp } from './journey-app.ts'
import type { JourneyChain } from './journey-chain.ts'
import type { Journey } from './journey-schema.ts'
import type { JourneyRun } from './run.ts'
import { type RunOptions, runJourney } from './run-journey.ts'

/** One run of a round. The options that it gives replace the round's. */
export interface Job {
  journey: Journey
  /** A name or an id, as a person gives it. */
  app: string
  options?: Partial<Omit<RunOptions, 'app' | 'signal'>>
}

export interface RoundOptions<Own extends Job> extends Omit<RunOptions, 'app'> {
  listed: readonly AppDescriptor[]
  concurrency?: number | undefined
  /** Wraps each run that starts, and may give it a fork. */
  around?(run: (fork?: JourneyChain) => Promise<JourneyRun>, job: Own): Promise<JourneyRun>
  /** Hears of every job once. One that a stop or the cost limit came before has not started. */
  onEnd(job: Own, run: JourneyRun, hasStarted: boolean): void | Promise<void>
}

/** Runs the jobs in their order, some at a time. It keeps no run, and a job's error stops no other. */
export async function runRound<Own extends Job>(
  jobs: readonly Own[],
  { listed, concurrency = 1, around = (run) => run(), onEnd, ...shared }: RoundOptions<Own>,
): Promise<void> {
  const { backend, signal, costLimit } = shared

  async function runJob(job: Own): Promise<JourneyRun> {
    const { journey, options } = job
    const startedAt = Date.now()
    try {
      signal.throwIfAborted()
      const app = findApp(job.app, listed)
      return await around(
        (chain) => runJourney(journey, { ...shared, ...options, app, chain }),
        job,
      )
    } catch (caught) {
      const { message, hint, detail } = toPlaygroundError(caught)
      return {
        story: journey.user_story,
        app: job.app,
        model: options?.model,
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
      }
    }
  }

  // The workers draw on one iterator, so each job is taken once.
  const queue = jobs.values()
  async function work() {
    for (const job of queue) {
      const hasStarted = !signal.aborted && !costLimit?.signal.aborted
      await onEnd(job, await runJob(job), hasStarted)
    }
  }
  await Promise.all(Array.from({ length: concurrency }, work))
}
