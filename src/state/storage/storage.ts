import { deleteDB } from 'idb'
import * as z from 'zod/mini'
import { createStore } from 'zustand/vanilla'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { hashSchema } from '#core/base/schemas.ts'
import type { Environment } from '../environment.ts'
import type { Tabs } from '../tabs.ts'
import { createCollection } from './collection.ts'
import { type Database, openDatabase } from './database.ts'
import { createWebStorage } from './persisted-store.ts'
import { initialSettings, settingsSchema } from './settings.ts'
import { newerDataError } from './store-version.ts'

function notSaving(cause: unknown) {
  return new PlaygroundError(
    'storage',
    'This browser is not saving: its storage is full or blocked.',
    {
      hint: 'What was saved is intact. Delete some threads or allow site data, or new work will be gone after a reload.',
      detail: messageOf(cause),
      cause,
    },
  )
}

export function createStorage(environment: Environment, tabs: Tabs) {
  const { location } = environment.page
  const name = environment.storage.databaseName
  /** The last failure to save, shown across the top of the page until it is dismissed. */
  const problem = createStore<PlaygroundError | undefined>(() => undefined)
  const report = (cause: unknown): undefined =>
    void problem.setState(cause instanceof PlaygroundError ? cause : notSaving(cause), true)
  const { persisted, erase } = createWebStorage(environment, report)
  const tellOfImport = tabs.join<null>('imports', () => location.reload())
  let opened: Promise<Database> | undefined

  /** Each tab does this for itself, since each has its own `sessionStorage` and its own memory. */
  function startAfresh() {
    erase()
    location.replace(location.pathname)
  }

  function database(): Promise<Database> {
    opened ??= openDatabase(name, (reason) => {
      if (reason === 'cleared') return startAfresh()
      opened = undefined
      if (reason === 'upgraded') report(newerDataError())
    })
    return opened
  }

  const settings = persisted('settings', settingsSchema, initialSettings())
  // A backend files secrets under the client id, so it has to be the same after a reload.
  if (!settings.getState().clientId) settings.setState({ clientId: crypto.randomUUID() })
  const options = { tabs, database, report }

  return {
    problem,
    report,
    persisted,
    database,
    databaseName: name,
    settings,
    sandboxKey: persisted('sandbox-key', z.object({ key: z.optional(hashSchema) }), {}),
    threads: createCollection('threads', options),
    journal: createCollection('journal', options),
    journeys: createCollection('journeys', options),
    runs: createCollection('runs', options),
    recordings: createCollection('recordings', options),

    /** Every tab reads the store anew, so that none goes on from what it held before. */
    reloadTabs(): void {
      tellOfImport(null)
      location.reload()
    },

    async clear(): Promise<void> {
      // The closed connection stays in place, so that a late write fails and brings nothing back.
      ;(await opened?.catch(() => undefined))?.close()
      await deleteDB(name).catch((error) => {
        opened = undefined
        throw error
      })
      startAfresh()
    },
  }
}

export type PageStorage = ReturnType<typeof createStorage>
