import { createStore } from 'zustand/vanilla'
import { type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { runJourney } from '#core/journeys/run-journey.ts'
import { redact } from '#core/redact.ts'
import { untilAborted } from '#core/until-aborted.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import { openForRuns } from '#state/open-for-runs.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { keepRun } from './run-history.ts'

export interface Job {
  journeyId: string
  journey: Journey
  textDigest: string
  app: string
  model: string | undefined
  allowMadeUpCallbacks: boolean
}

interface Activity {
  /** The run under way. One in another tab comes without its log. */
  live?: SavedRun | undefined
  /** Why no run could begin. */
  error?: PlaygroundError
}

/** It lives above React, so that runs go on while the chat is on screen. */
export function createRunQueue({ journeys, connections, storage, tabs, descriptors }: Playground) {
  const { round } = journeys
  const activity = createStore<Activity>(() => ({}))
  let stopping = new AbortController()
  const tellToStop = tabs.join<null>('stop-runs', () => stopping.abort())
  const tellLive = tabs.join<Activity>('live-run', (told) => activity.setState(told, true))
  // A tab that closes in mid-run says nothing.
  journeys.isRunning.subscribe((isRunning) => isRunning || activity.setState({ live: undefined }))

  function showLive(live: SavedRun | undefined) {
    activity.setState({ live })
    tellLive({ live: live && { ...live, run: { ...live.run, log: [] } } })
  }

  async function runRound(connection: Connection, jobs: Job[], withoutApp: number) {
    const ended = new AbortController()
    const { signal } = stopping
    const batchAt = Date.now()
    const waiting = jobs.map(({ journeyId }) => journeyId)
    activity.setState({}, true)
    round.setState({ batchAt, total: jobs.length, waiting, withoutApp })
    try {
      const opening = openForRuns({ tabs, descriptors }, connection, ended.signal)
      const options = await untilAborted(opening, signal)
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
          ...options,
          app: await untilAborted(connection.resolve(job.app), signal),
          model,
          allowMadeUpCallbacks,
          signal,
          onProgress: (progress) => showLive(record(progress)),
        })
        await keepRun(storage, record(redact(run, [...secrets, ...connections.secrets()])))
        round.setState({ waiting: waiting.slice(index + 1) })
        showLive(undefined)
      }
    } catch (error) {
      if (!signal.aborted) activity.setState({ error: toPlaygroundError(error) })
    } finally {
      round.setState({ waiting: [] })
      showLive(undefined)
      ended.abort()
    }
  }

  return {
    activity,
    /** One round runs at a time, whichever tab began it. */
    async runJobs(connection: Connection, jobs: Job[], withoutApp = 0): Promise<void> {
      if (journeys.isRunning.getState()) return
      if (jobs.length === 0) {
        if (withoutApp > 0) round.setState({ total: 0, waiting: [], withoutApp })
        return
      }
      stopping = new AbortController()
      await journeys.withRoundLock(() => runRound(connection, jobs, withoutApp))
    },
    stopRuns(): void {
      stopping.abort()
      tellToStop(null)
    },
  }
}
