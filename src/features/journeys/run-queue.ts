import { createStore } from 'zustand/vanilla'
import type { Backend } from '#core/backend/backend.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { runJourney } from '#core/journeys/run-journey.ts'
import { redact } from '#core/redact.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { streamSlots } from '#state/tabs.ts'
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

/** Unlike the chat's, it falls back on the sandbox's own keys, and shares no thread with other tabs. */
async function backendForRuns(connection: Connection, streams: () => boolean): Promise<Backend> {
  const { sandbox, keyFor, held } = connection
  const backend = await connection.connect({
    appKey: (app) => keyFor(app) ?? sandbox?.appKey,
    accountToken: () => held().accountToken ?? sandbox?.accountToken,
    lock: (_name, work) => work(),
  })
  return {
    ...backend,
    session(...named) {
      const session = backend.session(...named)
      return { ...session, follow: (follower) => session.follow({ ...follower, streams }) }
    },
  }
}

/** It lives above React, so that runs go on while the chat is on screen. */
export function createRunQueue({ journeys, connections, storage, tabs, descriptors }: Playground) {
  /** The latest press of Run. */
  const batch = createStore<Batch>(() => ({ batchAt: 0, total: 0, waiting: [] }))
  let stopping = new AbortController()

  async function runJobs(connection: Connection, jobs: Job[]): Promise<void> {
    if (journeys.isRunning.getState() || jobs.length === 0) return
    const ended = new AbortController()
    let hasSlot = false
    tabs.hold(streamSlots, ended.signal, () => {
      hasSlot = true
    })
    stopping = new AbortController()
    const { signal } = stopping
    const batchAt = Date.now()
    journeys.isRunning.setState(true, true)
    batch.setState({ batchAt, total: jobs.length, waiting: jobs }, true)
    try {
      const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', reject))
      const backend = await Promise.race([backendForRuns(connection, () => hasSlot), stopped])
      for (const [index, { journey, model, allowMadeUpCallbacks, ...job }] of jobs.entries()) {
        if (signal.aborted) break
        const id = crypto.randomUUID()
        const record = (run: JourneyRun): SavedRun => ({
          ...job,
          id,
          backendUrl: connection.url,
          batchAt,
          run,
          wasStopped: signal.aborted && run.verdict === 'error',
        })
        // A token that is refused during the run is gone from the store by its end.
        const secrets = connections.secrets()
        const run = await runJourney(journey, {
          backend,
          signIn(refusedToken) {
            if (refusedToken) connection.dropToken(refusedToken)
            return connection.signIn(backend, { asGuest: true })
          },
          app: await Promise.race([connection.resolve(job.app), stopped]),
          model,
          sandbox: connection.sandbox,
          descriptors: descriptors.sources(),
          allowMadeUpCallbacks,
          signal,
          onProgress: (progress) => batch.setState({ live: record(progress) }),
        })
        await keepRun(storage, record(redact(run, [...secrets, ...connections.secrets()])))
        batch.setState({ live: undefined, waiting: jobs.slice(index + 1) })
      }
    } catch (error) {
      if (!signal.aborted) batch.setState({ error: toPlaygroundError(error) })
    } finally {
      batch.setState({ live: undefined, waiting: [] })
      journeys.isRunning.setState(false, true)
      ended.abort()
    }
  }

  return { batch, runJobs, stopRuns: () => stopping.abort() }
}
