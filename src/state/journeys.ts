import { useQuery } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import * as z from 'zod/mini'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import type { Base } from './base.ts'
import type { Connection } from './connections/connection.ts'
import { type CrateFile, readCrateJourneys } from './connections/own-app.ts'
import type { SavedText } from './storage/database.ts'
import { usePlayground } from './use-playground.ts'

export interface ListedJourney extends SavedText {
  /** It came with a sandbox App, so it is never stored or changed. */
  isShipped?: true
  /** Where it is, when it came from the crate of a builder's App. */
  inCrate?: CrateFile
}

export const isExample = ({ isShipped, inCrate }: ListedJourney) => !!isShipped && !inCrate

/** The latest press of Run, in any tab. */
const roundSchema = z.object({
  batchAt: z.number(),
  total: z.number(),
  /** The journey of each run that has not finished, starting with the one under way. */
  waiting: z.array(z.string()),
  /** How many journeys were left out for want of an App. */
  withoutApp: z.number(),
})

export function createJourneys({ storage, tabs }: Base) {
  /** The journey that this tab has open. */
  const openId = storage.persisted('open-journey', z.string(), '', 'sessionStorage')
  const noRound = { batchAt: 0, total: 0, waiting: [], withoutApp: 0 }
  const round = storage.persisted('round', roundSchema, noRound)
  /** In any tab. Runs that wait while this is false were dropped with their tab. */
  const isRunning = createStore(() => false)

  /** The tab that runs a round holds a lock, which the browser frees however that tab ends. */
  async function withRoundLock(work: () => Promise<void>): Promise<void> {
    isRunning.setState(true, true)
    await tabs.withLock('round', () =>
      work().finally(() => {
        round.reload()
        isRunning.setState(false, true)
      }),
    )
  }

  function awaitOtherTab() {
    if (!isRunning.getState() && round.getState().waiting.length > 0)
      void withRoundLock(async () => {})
  }
  round.subscribe(awaitOtherTab)
  awaitOtherTab()

  return {
    openId,
    round,
    isRunning,
    withRoundLock,
    /** Keeps a new journey, and opens it. */
    add(name: string, text: string): void {
      const id = crypto.randomUUID()
      void storage.journeys.put({ id, name, text, createdAt: Date.now() })
      openId.setState(id, true)
    },
  }
}

async function fetchShipped(app: string): Promise<ListedJourney> {
  const response = await fetch(`./journeys/${app}.test.json`)
  if (!response.ok) throw new Error(`${app}.test.json: HTTP ${response.status}`)
  const text = await response.text()
  return { id: `shipped:${app}`, name: app, text, createdAt: 0, isShipped: true }
}

/** The journeys in the crates that `--plugin` loaded, as they are on disk. */
export function useCrateJourneys(connection: Connection | undefined) {
  return useQuery({
    queryKey: ['crate-journeys', connection?.url],
    async queryFn(): Promise<ListedJourney[]> {
      const found = connection ? await readCrateJourneys(connection) : []
      return found.map(({ text, ...inCrate }) => {
        const name = `${inCrate.plugin}/${inCrate.file.replace(/\.json$/, '')}`
        return { id: `crate:${name}`, name, text, createdAt: 0, isShipped: true, inCrate }
      })
    },
    refetchInterval: connection?.sandbox?.launchToken ? 1000 : false,
  })
}

/** The crates' journeys, the user's with the newest first, then the sandbox's own. Only texts: it loads no parser. */
export function useJourneys(connection: Connection | undefined) {
  const scriptedApps = connection?.scriptedApps ?? []
  const { journeys: stored } = usePlayground().storage
  useEffect(() => void stored.load(), [stored])
  const isLoaded = useStore(stored, stored.isLoaded)
  const saved = useStore(stored)
  const shipped = useQuery({
    queryKey: ['journeys', scriptedApps],
    queryFn: () => Promise.all(scriptedApps.map(fetchShipped)),
    staleTime: Infinity,
  })
  const inCrates = useCrateJourneys(connection)
  const journeys = useMemo(
    (): ListedJourney[] => [
      ...(inCrates.data ?? []),
      ...[...saved.values()].sort((a, b) => b.createdAt - a.createdAt),
      ...(shipped.data ?? []),
    ],
    [inCrates.data, saved, shipped.data],
  )
  const isLoading = !isLoaded || shipped.isPending || inCrates.isPending
  /** Beside the builder's own App, the sandbox's examples are set aside. */
  const inFocus = connection?.ownApp ? journeys.filter((one) => !isExample(one)) : journeys
  return { journeys, inFocus, isLoading, error: shipped.error ?? inCrates.error }
}
