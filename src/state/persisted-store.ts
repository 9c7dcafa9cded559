import * as z from 'zod/mini'
import { createStore, type StoreApi } from 'zustand/vanilla'
import { PlaygroundError } from '#core/errors.ts'
import { tryParseJson } from '#core/json.ts'
import { reportStorageProblem } from './storage-problem.ts'
import { newerDataError, storeVersion } from './store-version.ts'

const prefix = 'aomi-playground:'
const envelopeSchema = z.object({ version: z.number(), value: z.optional(z.unknown()) })

const resets: (() => void)[] = []
let isErased = false

/** The fields of a damaged value that still read, over the initial ones. */
function salvage<State>(schema: z.ZodMiniType<State>, initial: State, value: unknown): State {
  const fields = Object.entries(z.looseObject({}).safeParse(value).data ?? {}).filter(
    ([field, part]) => schema.safeParse({ ...initial, [field]: part }).success,
  )
  return schema.safeParse({ ...initial, ...Object.fromEntries(fields) }).data ?? initial
}

/** A small store that lives in Web Storage. Those in `localStorage` follow other tabs' changes. */
export function persistedStore<State>(
  name: string,
  schema: z.ZodMiniType<State>,
  initial: State,
  area: 'localStorage' | 'sessionStorage' = 'localStorage',
): StoreApi<State> {
  const key = prefix + name
  const store = createStore<State>(() => initial)
  /** Why what is stored must not be written over. */
  let refusal: unknown
  let isLoading = false

  function write(value: State) {
    window[area].setItem(key, JSON.stringify({ version: storeVersion, value }))
  }

  function show(value: State) {
    // Loading notifies subscribers too, and must not write back what it has just read.
    isLoading = true
    store.setState(value, true)
    isLoading = false
  }

  function read() {
    const text = window[area].getItem(key)
    if (text === null) return show(initial)
    const saved = envelopeSchema.safeParse(tryParseJson(text)).data
    if (saved && saved.version > storeVersion) throw newerDataError()
    const parsed = schema.safeParse(saved?.value)
    if (parsed.success) return show(parsed.data)

    show(salvage(schema, initial, saved?.value))
    const aside = `${key}:damaged:${Date.now()}`
    window[area].setItem(aside, text)
    write(store.getState())
    reportStorageProblem(
      new PlaygroundError('storage', `Part of the saved ${name} could not be read.`, {
        hint: `The rest is in use. The original is kept in ${area}, as ${aside}.`,
      }),
    )
  }

  function load() {
    if (isErased) return
    try {
      refusal = undefined
      read()
    } catch (error) {
      refusal = error
      reportStorageProblem(error)
    }
  }

  load()
  resets.push(() => show(initial))
  window.addEventListener('storage', (event) => (event.key ?? key) === key && load())
  store.subscribe((value) => {
    if (isErased || isLoading) return
    try {
      if (refusal) throw refusal
      write(value)
    } catch (error) {
      reportStorageProblem(error)
    }
  })
  return store
}

/** Nothing is saved after this until the page reloads. */
export function erasePersisted(): void {
  isErased = true
  // Until it unloads, this tab would hand its credentials to one that has already started afresh.
  for (const reset of resets) reset()
  for (const area of [localStorage, sessionStorage]) {
    for (const key of Object.keys(area)) {
      if (key.startsWith(prefix)) area.removeItem(key)
    }
  }
}
