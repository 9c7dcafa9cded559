import type { StoreValue } from 'idb'
import { createStore } from 'zustand/vanilla'
import type { Tabs } from '../tabs.ts'
import type { Database, Schema } from './database.ts'

type Name = 'threads' | 'journal' | 'journeys' | 'runs' | 'recordings'

interface Options {
  tabs: Tabs
  database(): Promise<Database>
  report(cause: unknown): void
}

/** One of the database's stores, in memory and the same in every tab. What cannot be saved still shows. */
export function createCollection<Named extends Name, Value = StoreValue<Schema, Named>>(
  name: Named,
  { tabs, database, report }: Options,
) {
  const store = createStore<ReadonlyMap<string, Value>>(() => new Map())
  const keyOf = (value: Value) => (value as { id: string }).id ?? (value as { key: string }).key
  /** What has changed while the store was being read, and is therefore newer. */
  let early: Set<string> | undefined = new Set()
  let loading: Promise<void> | undefined

  function show([key, value]: [string, Value | undefined]) {
    const next = new Map(store.getState())
    if (value) next.set(key, value)
    else next.delete(key)
    early?.add(key)
    store.setState(next, true)
  }
  const tell = tabs.join(name, show)

  function share(key: string, value: Value | undefined) {
    // Told first, because a subscriber may make a later change.
    tell([key, value])
    show([key, value])
  }

  async function write(key: string, value: Value | undefined) {
    // Queued first, for the same reason.
    const writing = database().then((db) => {
      const write = db.transaction(name, 'readwrite')
      const request = value ? write.store.put(value as never) : write.store.delete(key as never)
      // At once, so that closing the tab loses no keystroke.
      write.commit()
      return Promise.all([request, write.done])
    })
    share(key, value)
    await writing.catch(report)
  }

  async function read() {
    const saved = await database()
      .then((db) => db.getAll(name) as Promise<Value[]>)
      .catch(report)
    const entries = (saved ?? []).map((value) => [keyOf(value), value] as const)
    const unchanged = entries.filter(([key]) => !early?.has(key))
    early = undefined
    store.setState((newer) => new Map([...unchanged, ...newer]), true)
  }

  return {
    ...store,
    load: () => (loading ??= read()),
    isLoaded: () => !early,
    /** For a value that its owner stores by itself. */
    share,
    put: (value: Value) => write(keyOf(value), value),
    delete: (key: string) => write(key, undefined),
    async update(key: string, change: Partial<Value>) {
      const held = store.getState().get(key)
      if (held) await write(key, { ...held, ...change })
    },
  }
}
