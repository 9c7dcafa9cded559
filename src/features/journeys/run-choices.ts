import { use } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { pluginOf } from '#core/backend/read-release.ts'
import { isMadeUp } from '#core/journeys/answer-requests.ts'
import { callbacksOf } from '#core/journeys/callbacks-of.ts'
import { appNamedBy, withApp } from '#core/journeys/journey-app.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { Connection } from '#state/connections/connection.ts'
import { replayOf } from '#state/connections/own-app.ts'
import { type ListedJourney, useCrateJourneys } from '#state/journeys.ts'
import { useConnected, usePart, usePlayground } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { readJourney } from './read-journey.ts'
import { createRunQueue, type Job } from './run-queue.ts'
import { useOfferedApps } from './use-offered-apps.ts'

interface Choices {
  repeats: number
  /** The empty name stands for the backend's default. */
  models: string[]
  /** For the sandbox's examples, by journey id. A journey of the user's holds its own. */
  apps: Record<string, string>
  /** By journey id: the App that may be told made-up outcomes. */
  madeUpAllowedFor: Record<string, string | undefined>
  /** Until this is chosen, a journey with a tape is replayed only where the App has no model. */
  replays?: boolean
}

/** By backend URL, so that leave given for one backend never carries over to another. */
const createChoices = () => createStore<Record<string, Partial<Choices>>>(() => ({}))

const promptsOf = (listed: ListedJourney) => {
  const reading = readJourney(listed)
  return reading.kind === 'runnable' && JSON.stringify(reading.journey.turns.map((t) => t.prompt))
}

export function hasMadeUpCallback({ turns }: Journey, connection: Connection): boolean {
  return turns
    .flatMap(callbacksOf)
    .some((callback) => isMadeUp(callback, connection.sandbox && { kind: 'sandbox' }))
}

/** How journeys are to be run on the backend on screen. */
export function useRunChoices() {
  const { backendUrl = '', connection, app: chatApp } = use(WorkspaceContext) ?? {}
  const { storage } = usePlayground()
  const { offered, isListing } = useOfferedApps()
  const { data: inCrates = [] } = useCrateJourneys(connection)
  const chosen = usePart(createChoices)
  const { runJobs } = usePart(createRunQueue)
  const chatModel = useConnected(() => connection?.modelFor(chatApp))
  const own = useStore(chosen, (all) => all[backendUrl])
  const choices: Choices = {
    repeats: 1,
    models: [chatModel ?? ''],
    apps: {},
    madeUpAllowedFor: {},
    ...own,
  }

  const choose = (change: Partial<Choices>) =>
    chosen.setState({ [backendUrl]: { ...own, ...change } })

  /** Absent where the user has to be asked. */
  function appFor(listed: ListedJourney): string | undefined {
    const reading = readJourney(listed)
    if (reading.kind !== 'runnable') return undefined
    const named = choices.apps[listed.id] ?? reading.journey.x_app
    return named ?? listed.inCrate?.app ?? appNamedBy(listed.name, offered)
  }

  /** A copy that was edited here uses the tape of the journey that has the same prompts. */
  function tapeFor(listed: ListedJourney) {
    const app = appFor(listed)
    const plugin = app && pluginOf(connection?.sandbox, { name: app })
    return (listed.inCrate ? [listed] : inCrates).find(
      (other) =>
        other.inCrate?.recordCommand &&
        other.inCrate.plugin === plugin &&
        promptsOf(other) === promptsOf(listed),
    )?.inCrate
  }

  function replayFor(listed: ListedJourney) {
    const tape = tapeFor(listed)
    const hasNoModel = tape && connection?.sandbox?.apps[tape.app]?.hasNoModel
    return (choices.replays ?? hasNoModel) ? tape : undefined
  }

  const needsApp = (listed: ListedJourney) =>
    readJourney(listed).kind === 'runnable' && !appFor(listed)

  function jobsFor(listed: ListedJourney): Job[] {
    const reading = readJourney(listed)
    const app = appFor(listed)
    if (reading.kind !== 'runnable' || !app) return []
    const { journey, textDigest } = reading
    const allowMadeUpCallbacks = choices.madeUpAllowedFor[listed.id] === app
    const replay = replayFor(listed)
    const round = (replay ? [''] : choices.models).map((model) => ({
      journeyId: listed.id,
      journey,
      textDigest,
      app,
      // The chat's model stands in until one is chosen here, and another App may not have it.
      model: replay || own?.models ? model || undefined : connection?.modelFor(app, model),
      allowMadeUpCallbacks,
      tape: connection && replay && replayOf(connection, replay),
    }))
    return Array.from({ length: choices.repeats }, () => round).flat()
  }

  return {
    ...choices,
    appFor,
    tapeFor,
    replayFor,
    choose,
    /** Until the Apps are listed, a journey's name may yet turn out to be one. */
    asksForApp: (listed: ListedJourney) => !!connection && !isListing && needsApp(listed),
    canRun: (listed: ListedJourney) => !!connection && !!appFor(listed),
    chooseApp({ id, text, isShipped }: ListedJourney, app: string): void {
      if (isShipped) choose({ apps: { ...choices.apps, [id]: app } })
      else void storage.journeys.update(id, { text: withApp(text, app) })
    },
    /** The journey's text, naming the App that it runs against. */
    textWithApp(listed: ListedJourney): string {
      const app = appFor(listed)
      return app ? withApp(listed.text, app) : listed.text
    },
    run(listed: ListedJourney): void {
      if (connection) void runJobs(connection, jobsFor(listed))
    },
    runAll(all: ListedJourney[]): void {
      if (connection) void runJobs(connection, all.flatMap(jobsFor), all.filter(needsApp).length)
    },
  }
}
