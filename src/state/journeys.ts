import { queryOptions, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import * as z from 'zod/mini'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { shortAppName } from '#core/backend/apps.ts'
import { database, type SavedJourney } from './database.ts'
import { persistedStore } from './persisted-store.ts'
import { sandbox } from './sandbox.ts'
import { sharedMap } from './shared-map.ts'
import { reportStorageProblem } from './storage-problem.ts'

export interface ListedJourney extends SavedJourney {
  /** It came with a sandbox App, so it is never stored or changed. */
  isShipped?: true
}

export const savedJourneys = sharedMap<SavedJourney>('journeys')

/** The journey that this tab has open. */
export const openJourneyId = persistedStore('open-journey', z.string(), '', 'sessionStorage')

/** While it holds, a run has the tab's one stream. */
export const isRunningJourneys = createStore(() => false)

/** Each change is written at once, so that closing the tab loses no keystroke. */
function write(id: string, journey: SavedJourney | undefined) {
  savedJourneys.share(id, journey)
  void database()
    .then(async (db) => {
      const transaction = db.transaction('journeys', 'readwrite')
      const request = journey ? transaction.store.put(journey) : transaction.store.delete(id)
      transaction.commit()
      await Promise.all([request, transaction.done])
    })
    .catch(reportStorageProblem)
}

/** Keeps a new journey, and opens it. */
export function addJourney(name: string, text: string): void {
  const id = crypto.randomUUID()
  write(id, { id, name, text, createdAt: Date.now() })
  openJourneyId.setState(id, true)
}

export function updateJourney(id: string, change: Partial<SavedJourney>): void {
  const journey = savedJourneys.getState().get(id)
  if (journey) write(id, { ...journey, ...change })
}

export function forgetJourney(id: string): void {
  write(id, undefined)
}

const loadingQuery = queryOptions({
  queryKey: ['journeys', 'saved'],
  async queryFn() {
    const stored = await database()
      .then((db) => db.getAll('journeys'))
      .catch((error) => void reportStorageProblem(error))
    const entries = (stored ?? []).map((journey) => [journey.id, journey] as const)
    savedJourneys.setState((newer) => new Map([...entries, ...newer]), true)
    return true
  },
  staleTime: Infinity,
  gcTime: Infinity,
})

async function fetchShipped(app: string): Promise<ListedJourney> {
  const response = await fetch(`./journeys/${app}.test.json`)
  if (!response.ok) throw new Error(`${app}.test.json: HTTP ${response.status}`)
  return {
    id: `shipped:${app}`,
    name: app,
    text: await response.text(),
    createdAt: 0,
    isShipped: true,
  }
}

function shippedQuery(backendUrl: string) {
  const apps = backendUrl === sandbox?.backendUrl ? Object.keys(sandbox.apps).map(shortAppName) : []
  return queryOptions({
    queryKey: ['journeys', 'shipped', apps],
    queryFn: () => Promise.all(apps.map(fetchShipped)),
    staleTime: Infinity,
  })
}

/** The user's journeys, newest first, then the sandbox's own. Only texts: it loads no parser. */
export function useJourneys(backendUrl: string) {
  const loading = useQuery(loadingQuery)
  const shipped = useQuery(shippedQuery(backendUrl))
  const saved = useStore(savedJourneys)
  const journeys = useMemo(
    (): ListedJourney[] => [
      ...[...saved.values()].sort((a, b) => b.createdAt - a.createdAt),
      ...(shipped.data ?? []),
    ],
    [saved, shipped.data],
  )
  return { journeys, isLoading: loading.isPending || shipped.isPending, error: shipped.error }
}
