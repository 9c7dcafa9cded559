import type { Playground } from '#state/create-playground.ts'
import type { DataJobs } from './data-jobs.ts'

export function exportData(playground: Playground, jobs: DataJobs): Promise<Blob> {
  const { storage, settings, wallet } = playground
  const { theme, connections, abis, descriptors, descriptorRegistry, chains } = settings.getState()
  return jobs.write(storage.databaseName, {
    drafts: playground.threads.drafts.all(),
    secrets: playground.connections.secrets(),
    settings: {
      theme,
      connections,
      abis,
      descriptors,
      descriptorRegistry: descriptorRegistry === 'off' ? 'off' : undefined,
      chains: chains.map(({ id, name, symbol }) => ({ id, name, symbol })),
      watched: wallet.watched.getState(),
    },
  })
}
