import { createStore } from 'zustand/vanilla'
import { type AppDescriptor, appReference } from '#core/backend/apps.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { smokeJourney } from '#core/journeys/smoke/smoke-journey.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import { runPageRound } from '#state/run-page-round.ts'

export type SmokeState = JourneyRun | 'pending' | 'running' | 'stopped'

interface SmokeTest {
  /** By `appReference`. */
  apps: ReadonlyMap<string, SmokeState>
  stopping?: AbortController | undefined
  /** Why no App could be asked. */
  error?: PlaygroundError | undefined
}

/** The latest smoke test of each backend. It lives above React, so closing its dialog loses nothing. */
export function createSmokeRuns(playground: Playground) {
  const tests = createStore<Record<string, SmokeTest>>(() => ({}))

  async function start(connection: Connection, chosen: AppDescriptor[], listed: AppDescriptor[]) {
    const { url } = connection
    if (tests.getState()[url]?.stopping) return
    const stopping = new AbortController()
    const jobs = chosen.map((app) => ({
      app: appReference(app, listed),
      journey: smokeJourney(),
      options: { needsAnswer: true },
    }))
    const apps = new Map<string, SmokeState>(jobs.map(({ app }) => [app, 'pending']))
    const show = (state: Partial<SmokeTest>) =>
      tests.setState({ [url]: { apps: new Map(apps), ...state } })
    function mark(app: string, progress: SmokeState) {
      apps.set(app, progress)
      show({ stopping })
    }
    show({ stopping })
    const error = await runPageRound(playground, connection, jobs, {
      signal: stopping.signal,
      onStart: ({ app }) => mark(app, 'running'),
      onEnd: ({ app }, run, wasStopped) => mark(app, wasStopped ? 'stopped' : { ...run, log: [] }),
    }).then(() => undefined, toPlaygroundError)
    for (const [app, progress] of apps) if (progress === 'pending') apps.delete(app)
    show({ error })
  }

  return { tests, start }
}
