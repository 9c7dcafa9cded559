import { createStore } from 'zustand/vanilla'
import { type PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import type { TapeUse } from '#core/journeys/run-deck.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import { runPageRound } from '#state/run-page-round.ts'
import type { SavedRun } from '#state/storage/database.ts'

export interface Job {
  journeyId: string
  journey: Journey
  textDigest: string
  app: string
  model: string | undefined
  allowMadeUpCallbacks: boolean
  tape?: TapeUse | undefined
}

interface Activity {
  /** The run under way. One in another tab comes without its log. */
  live?: SavedRun | undefined
  /** Why no run could begin. */
  error?: PlaygroundError
}

/** It lives above React, so that runs go on while the chat is on screen. */
export function createRunQueue(playground: Playground) {
  const { journeys, storage, tabs } = playground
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
    const batchAt = Date.now()
    const waiting = jobs.map(({ journeyId }) => journeyId)
    activity.setState({}, true)
    round.setState({ batchAt, total: jobs.length, waiting, withoutApp })
    const planned = jobs.map(({ journey, model, allowMadeUpCallbacks, tape, ...job }) => {
      const saved = { ...job, id: crypto.randomUUID(), backendUrl: connection.url, batchAt }
      const onProgress = (run: JourneyRun) => showLive({ ...saved, run, wasStopped: false })
      return {
        journey,
        app: job.app,
        options: { model, allowMadeUpCallbacks, tape, onProgress },
        saved,
      }
    })
    let ended = 0
    await runPageRound(playground, connection, planned, {
      signal: stopping.signal,
      async onEnd({ saved }, run, wasStopped) {
        await storage.runs.put({ ...saved, run, wasStopped })
        round.setState({ waiting: waiting.slice(++ended) })
        showLive(undefined)
      },
    }).catch((error) => activity.setState({ error: toPlaygroundError(error) }))
    round.setState({ waiting: [] })
    showLive(undefined)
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
