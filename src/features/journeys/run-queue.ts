import { createStore } from 'zustand/vanilla'
import { resolveApp } from '#core/backend/apps.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { runJourney } from '#core/journeys/run-journey.ts'
import { appsQuery } from '#state/connection.ts'
import type { SavedRun } from '#state/database.ts'
import { isRunningJourneys } from '#state/journeys.ts'
import { queryClient } from '#state/query-client.ts'
import { backendForRuns, chainFor, guestOf, secretsFor } from './run-access.ts'
import { keepRun } from './run-history.ts'

export interface Job {
  journeyId: string
  journey: Journey
  textDigest: string
  app: string
  model: string | undefined
  allowMadeUpCallbacks: boolean
}

interface Batch {
  batchAt: number
  total: number
  /** What has not finished, starting with the one that runs. */
  waiting: Job[]
  live?: SavedRun | undefined
  /** Why no run could begin. */
  error?: PlaygroundError
}

/** The latest press of Run. It lives above React, so that runs go on while the chat is on screen. */
export const batch = createStore<Batch>(() => ({ batchAt: 0, total: 0, waiting: [] }))

let stopping = new AbortController()

export function stopRuns(): void {
  stopping.abort()
}

async function prepare(backendUrl: string) {
  const backend = await backendForRuns(backendUrl)
  return { backend, apps: await queryClient.ensureQueryData(appsQuery(backendUrl)).catch(() => []) }
}

/** Runs jobs one at a time, since a tab holds one stream. */
export async function runJobs(backendUrl: string, jobs: Job[]): Promise<void> {
  if (isRunningJourneys.getState() || jobs.length === 0) return
  stopping = new AbortController()
  const { signal } = stopping
  const batchAt = Date.now()
  isRunningJourneys.setState(true, true)
  batch.setState({ batchAt, total: jobs.length, waiting: jobs }, true)
  try {
    const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', reject))
    const { backend, apps } = await Promise.race([prepare(backendUrl), stopped])
    for (const [index, { journey, model, allowMadeUpCallbacks, ...job }] of jobs.entries()) {
      if (signal.aborted) break
      const id = crypto.randomUUID()
      const record = (run: JourneyRun): SavedRun => ({
        ...job,
        id,
        backendUrl,
        batchAt,
        run,
        wasStopped: signal.aborted && run.verdict === 'error',
      })
      // A token that is refused during the run is gone from the store by its end.
      const secrets = secretsFor(backendUrl)
      const run = await runJourney(journey, {
        backend,
        signIn: (refusedToken) => guestOf(backend, refusedToken),
        app: resolveApp(job.app, apps).target,
        model,
        chain: chainFor(backendUrl),
        allowMadeUpCallbacks,
        signal,
        onProgress: (progress) => batch.setState({ live: record(progress) }),
      })
      await keepRun(record(run), [...secrets, ...secretsFor(backendUrl)])
      batch.setState({ live: undefined, waiting: jobs.slice(index + 1) })
    }
  } catch (error) {
    if (!signal.aborted) batch.setState({ error: toPlaygroundError(error) })
  } finally {
    batch.setState({ live: undefined, waiting: [] })
    isRunningJourneys.setState(false, true)
  }
}
