import * as z from 'zod/mini'
import type { StoreApi } from 'zustand/vanilla'
import type { Base } from '../base.ts'

export const draftsSchema = z.record(z.string(), z.string())

/** Sets one entry, or removes it. Nothing is written if it is the same. */
function put<Value>(store: StoreApi<Record<string, Value>>, key: string, value: Value | undefined) {
  const { [key]: held, ...others } = store.getState()
  if (JSON.stringify(held) !== JSON.stringify(value))
    store.setState(value ? { ...others, [key]: value } : others, true)
}

/**
 * Unsent text. Each tab has its own, and the browser keeps them all, so that none ends with its tab.
 * A tab that opens with none of its own starts from the one that was typed last.
 */
export function createDrafts({ storage: { persisted }, tabs }: Base) {
  const own = persisted('drafts', draftsSchema, {}, 'sessionStorage')
  const latest = persisted('drafts', draftsSchema, {})
  const earlier = persisted('earlier-drafts', z.record(z.string(), z.array(z.string())), {})
  const picks = persisted('picked-prompts', draftsSchema, {})
  const inherited = new Map(Object.entries(latest.getState()))
  const get = (key: string) => own.getState()[key] || inherited.get(key) || ''

  /** Changes the drafts that all tabs have for one thread, which are newest first. */
  function change(key: string, next: (kept: string[]) => string[]) {
    latest.reload()
    earlier.reload()
    const kept = [latest.getState()[key] ?? '', ...(earlier.getState()[key] ?? [])]
    const [first, ...rest] = new Set(next(kept).filter(Boolean))
    put(earlier, key, rest.length > 0 ? rest : undefined)
    put(latest, key, first)
  }

  function replace(key: string, text: string): void {
    const before = get(key)
    change(key, (kept) => [text, ...kept.filter((draft) => draft !== before)])
    inherited.delete(key)
    put(own, key, text)
  }

  // Another tab has typed over its copy of a draft that this one still holds.
  const tellReplaced = tabs.join<{ key: string; text: string }>('drafts', ({ key, text }) => {
    if (own.getState()[key] === text) change(key, (kept) => [...kept, text])
  })

  return {
    latest,
    get,
    set(key: string, text: string): void {
      const before = get(key)
      replace(key, text)
      if (before && before !== text) tellReplaced({ key, text: before })
    },
    /** What was sent is not kept for any tab, or it would come back to be sent twice. */
    markSent: (key: string) => replace(key, ''),
    forget(key: string): void {
      replace(key, '')
      change(key, () => [])
    },

    /** The start of a draft, where that came from a click and was not typed. */
    pickOf: (key: string): string | undefined => picks.getState()[key],
    setPick: (key: string, prompt: string | undefined) => put(picks, key, prompt),

    all: () => ({
      ...latest.getState(),
      ...Object.fromEntries(Object.entries(own.getState()).filter(([, text]) => text)),
    }),
  }
}

export type Drafts = ReturnType<typeof createDrafts>
