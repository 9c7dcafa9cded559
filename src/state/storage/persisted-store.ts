import * as z from 'zod/mini'
import { createStore, type StoreApi } from 'zustand/vanilla'
import { PlaygroundError } from '#core/base/errors.ts'
import { tryParseJson } from '#core/base/json.ts'
import type { Environment } from '../environment.ts'
import { newerDataError, storeVersion } from './store-version.ts'

const prefix = 'aomi-playground:'
const envelopeSchema = z.object({ version: z.number(), value: z.optional(z.unknown()) })

/** The fields of a damaged value that still read, over the initial ones. */
function salvage<State>(schema: z.ZodMiniType<State>, initial: State, value: unknown): State {
  const fields = Object.entries(z.looseObject({}).safeParse(value).data ?? {}).filter(
    ([field, part]) => schema.safeParse({ ...initial, [field]: part }).success,
  )
  return schema.safeParse({ ...initial, ...Object.fromEntries(fields) }).data ?? initial
}

export function createWebStorage({ storage, page }: Environment, report: (cause: unknown) => void) {
  const resets: (() => void)[] = []
  let isErased = false

  /** A small store that lives in Web Storage. Those in `localStorage` follow other tabs' changes. */
  function persisted<State>(
    name: string,
    schema: z.ZodMiniType<State>,
    initial: State,
    area: 'localStorage' | 'sessionStorage' = 'localStorage',
  ): StoreApi<State> & { reload(): void } {
    const key = prefix + name
    const store = createStore<State>(() => initial)
    /** Why what is stored must not be written over. */
    let refusal: unknown
    let isLoading = false
    /** What was last read or written. Memory may be ahead of it, where a write has failed. */
    let seen: string | null | undefined

    function write(value: State) {
      const text = JSON.stringify({ version: storeVersion, value })
      storage[area]().setItem(key, text)
      seen = text
    }

    function show(value: State) {
      // Loading notifies subscribers too, and must not write back what it has just read.
      isLoading = true
      store.setState(value, true)
      isLoading = false
    }

    function read() {
      const text = storage[area]().getItem(key)
      if (text === seen) return
      if (text === null) {
        seen = text
        return show(initial)
      }
      const saved = envelopeSchema.safeParse(tryParseJson(text)).data
      if (saved && saved.version > storeVersion) throw newerDataError()
      seen = text
      const parsed = schema.safeParse(saved?.value)
      if (parsed.success) return show(parsed.data)

      show(salvage(schema, initial, saved?.value))
      const aside = `${key}:damaged:${Date.now()}`
      storage[area]().setItem(aside, text)
      write(store.getState())
      report(
        new PlaygroundError('storage', `Part of the saved ${name} could not be read.`, {
          hint: `The rest is in use. The original is kept in ${area}, as ${aside}.`,
        }),
      )
    }

    function load() {
      if (isErased) return
      try {
        if (refusal) seen = undefined
        refusal = undefined
        read()
      } catch (error) {
        refusal = error
        report(error)
      }
    }

    load()
    resets.push(() => show(initial))
    page.addEventListener('storage', (event) => (event.key ?? key) === key && load())
    store.subscribe((value) => {
      if (isErased || isLoading) return
      try {
        if (refusal) throw refusal
        write(value)
      } catch (error) {
        report(error)
      }
    })
    return { ...store, reload: load }
  }

  /** Nothing is saved after this until the page reloads. */
  function erase(): void {
    isErased = true
    // Until it unloads, this tab would hand its credentials to one that has already started afresh.
    for (const reset of resets) reset()
    for (const area of [storage.localStorage(), storage.sessionStorage()]) {
      for (const key of Object.keys(area)) {
        if (key.startsWith(prefix)) area.removeItem(key)
      }
    }
  }

  return { persisted, erase }
}
