import * as z from 'zod/mini'
import type { Base } from '../base.ts'

export const draftsSchema = z.record(z.string(), z.string())

/** Unsent text. Each tab has its own, and a new tab starts from what was typed last in any. */
export function createDrafts({ storage: { persisted } }: Base) {
  const own = persisted('drafts', draftsSchema, {}, 'sessionStorage')
  const latest = persisted('drafts', draftsSchema, {})
  const left = latest.getState()
  const get = (key: string) => own.getState()[key] ?? left[key] ?? ''

  function set(key: string, text: string): void {
    latest.reload()
    const { [key]: shared, ...others } = latest.getState()
    if (text) latest.setState({ [key]: text })
    else if (shared === get(key)) latest.setState(others, true)
    own.setState({ [key]: text })
  }

  return {
    latest,
    get,
    set,
    all: () => ({
      ...latest.getState(),
      ...Object.fromEntries(Object.entries(own.getState()).filter(([, text]) => text)),
    }),
  }
}

export type Drafts = ReturnType<typeof createDrafts>
