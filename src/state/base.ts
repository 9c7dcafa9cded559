import type { QueryClient } from '@tanstack/react-query'
import type { Environment } from './environment.ts'
import type { PageStorage } from './storage/storage.ts'
import type { Tabs } from './tabs.ts'

/** What every part of a playground is built on. */
export interface Base {
  environment: Environment
  queryClient: QueryClient
  tabs: Tabs
  storage: PageStorage
  settings: PageStorage['settings']
}
