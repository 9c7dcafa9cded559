import { createStore } from 'zustand/vanilla'

/** A map in memory whose changes reach the other tabs. Storing them is up to the caller. */
export function sharedMap<Value>(name: string) {
  const store = createStore<ReadonlyMap<string, Value>>(() => new Map())
  const tabs = new BroadcastChannel(`aomi-playground:${name}`)

  function remember(id: string, value: Value | undefined) {
    const next = new Map(store.getState())
    if (value) next.set(id, value)
    else next.delete(id)
    store.setState(next, true)
  }

  tabs.onmessage = ({ data }: MessageEvent<{ id: string; value: Value | undefined }>) =>
    remember(data.id, data.value)

  return {
    ...store,
    /** `undefined` removes the entry. */
    share(id: string, value: Value | undefined) {
      remember(id, value)
      tabs.postMessage({ id, value })
    },
  }
}
