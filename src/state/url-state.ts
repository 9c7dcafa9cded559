import { createStore } from 'zustand/vanilla'
import type { Environment } from './environment.ts'

const parameters = ['backend', 'app', 'thread', 'view', 'recording', 'present', 'prompt'] as const

/** What the URL holds. Never a key, and never a session id. */
export type UrlState = { [Name in (typeof parameters)[number]]?: string | undefined }

export function createUrlState({ page }: Environment) {
  function read(): UrlState {
    const query = new URLSearchParams(page.location.search)
    return Object.fromEntries(
      parameters.map((name) => [name, query.get(name)?.trim() || undefined]),
    )
  }
  const urlState = createStore<UrlState>(read)
  page.addEventListener('popstate', ({ state: leadsTo }) => {
    if (typeof leadsTo === 'string') page.history.replaceState(null, '', leadsTo)
    urlState.setState(read(), true)
  })

  function hrefFor(change: UrlState, from: UrlState = urlState.getState()): string {
    const next = { ...from, ...change }
    const query = new URLSearchParams(
      parameters.flatMap((name) => (next[name] ? [[name, next[name]]] : [])),
    )
    return query.size > 0 ? `?${query}` : page.location.pathname
  }

  function navigate(change: UrlState, { replace = false } = {}): void {
    page.history[replace ? 'replaceState' : 'pushState'](null, '', hrefFor(change))
    urlState.setState(read(), true)
  }

  /** Stays here, and makes Back lead to another place first. */
  function addBackStep(change: UrlState): void {
    // The entry keeps its URL until Back reaches it, since a reload may be on its way there now.
    page.history.replaceState(hrefFor(change), '', hrefFor({}))
    page.history.pushState(null, '', hrefFor({}))
  }

  return { urlState, hrefFor, navigate, addBackStep }
}
