import { QueryClient } from '@tanstack/react-query'
import { createCommits } from './commits/commits.ts'
import { createConnections } from './connections/connections.ts'
import { createDescriptors } from './descriptors.ts'
import type { Environment } from './environment.ts'
import { createJourneys } from './journeys.ts'
import { createLayout } from './layout.ts'
import { createScreen } from './screen.ts'
import { migrate } from './storage/migrate.ts'
import { createStorage } from './storage/storage.ts'
import { createTabs } from './tabs.ts'
import { createThreads } from './threads/threads.ts'
import { createUrlState } from './url-state.ts'
import { createChains } from './wallet/chains.ts'
import { createRpcs } from './wallet/rpc.ts'
import { createWallet } from './wallet/wallet.ts'

/** Everything that one tab knows. It resolves once what was stored has been read. */
export async function createPlayground(environment: Environment) {
  const queryClient = new QueryClient({
    defaultOptions: {
      // The sandbox works with no network, so the browser's idea of being offline is no reason to wait.
      queries: { networkMode: 'always', retry: false, staleTime: 30_000 },
      mutations: { networkMode: 'always' },
    },
  })
  const tabs = createTabs(environment)
  const storage = createStorage(environment, tabs)
  const base = { environment, queryClient, tabs, storage, settings: storage.settings }
  await Promise.all([storage.threads.load(), storage.journal.load()])

  const connections = createConnections(base)
  const chains = createChains(base, connections)
  const wallet = createWallet(base, chains)
  const rpcs = createRpcs(base, { connections, chains, wallet })
  const threads = createThreads(base, { connections, chains, wallet })
  const commits = createCommits(base, { connections, threads, chains, rpcs, wallet })
  const shell = { ...createUrlState(environment), ...createLayout() }
  const screen = createScreen(base, { connections, threads, ...shell })
  migrate(connections, threads, { ...screen.getState(), app: shell.urlState.getState().app })
  const journeys = createJourneys(base)
  /** Features' own state, by the function that makes it. */
  const parts = new Map<unknown, unknown>()
  const owners = { connections, chains, wallet, rpcs, threads, commits, screen, journeys }
  return { ...base, ...shell, ...owners, descriptors: createDescriptors(base), parts }
}

export type Playground = Awaited<ReturnType<typeof createPlayground>>
