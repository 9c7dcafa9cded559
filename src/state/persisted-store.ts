import * as z from 'zod/mini'
import { createStore, type StoreApi } from 'zustand/vanilla'
import { tryParseJson } from '#core/json.ts'
import { reportStorageProblem } from './storage-problem.ts'
import { newerDataError, storeVersion } from './store-version.ts'

const envelopeSchema = z.object({ version: z.number(), value: z.unknown() })

/** A small store that lives in Web Storage. Those in `localStorage` follow other tabs' changes. */
export function persistedStore<State>(
  name: string,
  schema: z.ZodMiniType<State>,
  initial: State,
  area: 'localStorage' | 'sessionStorage' = 'localStorage',
): StoreApi<State> {
  const key = `aomi-playground:${name}`
  const store = createStore<State>(() => initial)
  let isWritable = true

  function load() {
    // Loading notifies subscribers, and must not write back what it has just read.
    isWritable = false
    try {
      const saved = envelopeSchema.safeParse(tryParseJson(window[area].getItem(key) ?? '')).data
      if (saved && saved.version > storeVersion) return reportStorageProblem(newerDataError())
      store.setState(schema.safeParse(saved?.value).data ?? initial, true)
      isWritable = true
    } catch (error) {
      reportStorageProblem(error)
    }
  }

  load()
  window.addEventListener('storage', (event) => (event.key ?? key) === key && load())
  store.subscribe((value) => {
    try {
      if (isWritable) window[area].setItem(key, JSON.stringify({ version: storeVersion, value }))
    } catch (error) {
      reportStorageProblem(error)
    }
  })
  return store
}
