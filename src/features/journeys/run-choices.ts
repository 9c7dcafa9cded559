import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { isMadeUp } from '#core/journeys/answer-requests.ts'
import type { Journey } from '#core/journeys/journey-schema.ts'
import type { ListedJourney } from '#state/journeys.ts'
import { modelFor } from '#state/sandbox.ts'
import { savedConnection, settings } from '#state/settings.ts'
import { useWorkspace } from '#state/workspace.ts'
import { readJourney } from './read-journey.ts'
import { chainFor } from './run-access.ts'
import { type Job, runJobs } from './run-queue.ts'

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
const chosen = createStore<Record<string, Partial<Choices>>>(() => ({}))

export function hasMadeUpCallback({ turns }: Journey, backendUrl: string): boolean {
  return turns.some(
    ({ callback_after: callback }) => callback && isMadeUp(callback, chainFor(backendUrl)),
  )
}

/** How journeys are to be run on the backend on screen. */
export function useRunChoices() {
  const { backendUrl, app: chatApp } = useWorkspace()
  const chatModel = useStore(settings, (state) => savedConnection(backendUrl, state)?.model)
  const own = useStore(chosen, (all) => all[backendUrl])
  const choices: Choices = {
    repeats: 1,
    models: [modelFor(backendUrl, chatApp, chatModel) ?? ''],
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
      model: own?.models ? model || undefined : modelFor(backendUrl, app, model),
      allowMadeUpCallbacks,
    }))
    return Array.from({ length: choices.repeats }, () => round).flat()
  }

  return {
    ...choices,
    appFor,
    choose: (change: Partial<Choices>) => chosen.setState({ [backendUrl]: { ...own, ...change } }),
    run: (journeys: ListedJourney[]) => void runJobs(backendUrl, journeys.flatMap(jobsFor)),
  }
}
