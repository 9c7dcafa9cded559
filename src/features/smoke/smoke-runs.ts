import { createStore } from 'zustand/vanilla'
import { type AppDescriptor, appReference } from '#core/backend/apps.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { runJourney } from '#core/journeys/run-journey.ts'
import { redact } from '#core/redact.ts'
import { smokeJourney } from '#core/smoke/smoke-journey.ts'
import { untilAborted } from '#core/until-aborted.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import { openForRuns } from '#state/open-for-runs.ts'

export type SmokeState = JourneyRun | 'waiting' | 'running' | 'stopped'

interface SmokeTest {
  /** By `appReference`. */
  apps: ReadonlyMap<string, SmokeState>
  stopping?: AbortController | undefined
  /** Why no App could be asked. */
  error?: PlaygroundError | undefined
}

/** The latest smoke test of each backend. It lives above React, so closing its dialog loses nothing. */
export function createSmokeRuns(playground: Playground) {
  const { connections } = playground
  const tests = createStore<Record<string, SmokeTest>>(() => ({}))

  async function start(connection: Connection, chosen: AppDescriptor[], listed: AppDescriptor[]) {
    const { url } = connection
    if (tests.getState()[url]?.stopping) return
    const stopping = new AbortController()
    const ended = new AbortController()
    const { signal } = stopping
    const apps = new Map<string, SmokeState>(
      chosen.map((app) => [appReference(app, listed), 'waiting']),
    )
    const show = (state: Partial<SmokeTest>) =>
      tests.setState({ [url]: { apps: new Map(apps), ...state } })
    let error: PlaygroundError | undefined
    show({ stopping })
    try {
      const options = await untilAborted(openForRuns(playground, connection, ended.signal), signal)
      for (const app of chosen) {
        const reference = appReference(app, listed)
        apps.set(reference, 'running')
        show({ stopping })
        // A token that is refused during the run is gone from the store by its end.
        const secrets = connections.secrets()
        const run = await runJourney(smokeJourney(), {
          ...options,
          app: { name: app.name, id: app.id },
          needsAnswer: true,
          signal,
        })
        if (signal.aborted && run.verdict === 'error') break
        apps.set(reference, redact({ ...run, log: [] }, [...secrets, ...connections.secrets()]))
      }
    } catch (caught) {
      if (!signal.aborted) error = toPlaygroundError(caught)
    }
    for (const [app, progress] of apps) {
      if (progress === 'running') apps.set(app, 'stopped')
      if (progress === 'waiting') apps.delete(app)
    }
    show({ error })
    ended.abort()
  }

  return { tests, start }
}
