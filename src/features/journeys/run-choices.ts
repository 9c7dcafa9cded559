import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { isMadeUp } from '#core/journeys/answer-requests.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { ListedJourney } from '#state/journeys.ts'
import { useConnected, usePart } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { readJourney } from './read-journey.ts'
import { createRunQueue, type Job } from './run-queue.ts'

interface Choices {
  repeats: number
  /** The empty name stands for the backend's default. */
  models: string[]
  /** By journey id. */
  apps: Record<string, string>
  /** By journey id: the App that may be told made-up outcomes. */
  madeUpAllowedFor: Record<string, string | undefined>
}

/** By backend URL, so that leave given for one backend never carries over to another. */
const createChoices = () => createStore<Record<string, Partial<Choices>>>(() => ({}))

export function hasMadeUpCallback({ turns }: Journey, connection: Connection): boolean {
  return turns.some(
    ({ callback_after: callback }) =>
      callback && isMadeUp(callback, connection.sandbox && { kind: 'sandbox' }),
  )
}

/** How journeys are to be run on the backend on screen. */
export function useRunChoices() {
  const { backendUrl, connection, app: chatApp } = useWorkspace()
  const chosen = usePart(createChoices)
  const { runJobs } = usePart(createRunQueue)
  const chatModel = useConnected(() => connection.modelFor(chatApp))
  const own = useStore(chosen, (all) => all[backendUrl])
  const choices: Choices = {
    repeats: 1,
    models: [chatModel ?? ''],
    apps: {},
    madeUpAllowedFor: {},
    ...own,
  }

  function appFor(listed: ListedJourney): string {
    const reading = readJourney(listed)
    const named = reading.kind === 'runnable' ? reading.journey.x_app : undefined
    return choices.apps[listed.id] ?? named ?? chatApp
  }

  function jobsFor(listed: ListedJourney): Job[] {
    const reading = readJourney(listed)
    if (reading.kind !== 'runnable') return []
    const { journey, textDigest } = reading
    const app = appFor(listed)
    const allowMadeUpCallbacks = choices.madeUpAllowedFor[listed.id] === app
    const round = choices.models.map((model) => ({
      journeyId: listed.id,
      journey,
      textDigest,
      app,
      // The chat's model stands in until one is chosen here, and another App may not have it.
      model: own?.models ? model || undefined : connection.modelFor(app, model),
      allowMadeUpCallbacks,
    }))
    return Array.from({ length: choices.repeats }, () => round).flat()
  }

  return {
    ...choices,
    appFor,
    choose: (change: Partial<Choices>) => chosen.setState({ [backendUrl]: { ...own, ...change } }),
    run: (journeys: ListedJourney[]) => void runJobs(connection, journeys.flatMap(jobsFor)),
  }
}
