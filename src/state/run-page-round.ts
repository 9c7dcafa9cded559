import type { Backend } from '#core/backend/backend.ts'
import { redact } from '#core/base/redact.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { type Job, runRound } from '#core/journeys/run-round.ts'
import type { Connection } from './connections/connection.ts'
import type { Playground } from './create-playground.ts'
import { streamSlots } from './tabs.ts'

/**
 * What every run of a round is given, until `ended`. Unlike the chat's backend, this one falls back
 * on the sandbox's own keys, and shares no thread with other tabs.
 */
async function openForRuns(
  { tabs, descriptors, queryClient }: Playground,
  connection: Connection,
  ended: AbortSignal,
) {
  const { sandbox, keyFor, held } = connection
  let hasSlot = false
  tabs.hold(streamSlots, ended, () => {
    hasSlot = true
  })
  const connected = await connection.connect({
    appKey: (app) => keyFor(app) ?? sandbox?.appKey,
    accountToken: () => held().accountToken ?? sandbox?.accountToken,
    lock: (_name, work) => work(),
  })
  const backend: Backend = {
    ...connected,
    session(...named) {
      const session = connected.session(...named)
      return {
        ...session,
        follow: (follower) => session.follow({ ...follower, streams: () => hasSlot }),
      }
    },
  }
  return {
    backend,
    sandbox,
    listed: await queryClient.ensureQueryData(connection.appsQuery).catch(() => []),
    sandboxFetch: connection.sandboxFetch,
    descriptors: descriptors.sources(),
    signIn(refusedToken?: string) {
      if (refusedToken) connection.dropToken(refusedToken)
      return connection.signIn(backend, { asGuest: true })
    },
  }
}

interface PageRound<Own> {
  signal: AbortSignal
  onStart?(job: Own): void
  /** Hears of each run that started, with no secret of the page's in it. */
  onEnd(job: Own, run: JourneyRun, wasStopped: boolean): void | Promise<void>
}

/** Runs a round on one of the page's connections. Rejects with why no run could begin. */
export async function runPageRound<Own extends Job>(
  playground: Playground,
  connection: Connection,
  jobs: readonly Own[],
  { signal, onStart, onEnd }: PageRound<Own>,
): Promise<void> {
  const { secrets } = playground.connections
  const ended = new AbortController()
  try {
    await runRound(jobs, {
      ...(await untilAborted(openForRuns(playground, connection, ended.signal), signal)),
      signal,
      async around(run, job) {
        onStart?.(job)
        // A token that is refused during the run is gone from the store by its end.
        const before = secrets()
        return redact(await run(), [...before, ...secrets()])
      },
      async onEnd(job, run, hasStarted) {
        if (hasStarted) await onEnd(job, run, signal.aborted && run.verdict === 'error')
      },
    })
  } catch (error) {
    if (!signal.aborted) throw error
  } finally {
    ended.abort()
  }
}
