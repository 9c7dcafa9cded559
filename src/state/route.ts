import { createStore } from 'zustand/vanilla'
import type { Environment } from './environment.ts'

const parameters = ['backend', 'app', 'thread', 'view', 'recording', 'present', 'prompt'] as const

/** What the URL holds. Never a key, and never a session id. */
export type Route = { [Name in (typeof parameters)[number]]?: string | undefined }

export function createRouter({ page }: Environment) {
  function read(): Route {
    const query = new URLSearchParams(page.location.search)
    return Object.fromEntries(
      parameters.map((name) => [name, query.get(name)?.trim() || undefined]),
    )
  }
  const route = createStore<Route>(read)
  page.addEventListener('popstate', () => route.setState(read(), true))

  function hrefFor(change: Route, from: Route = route.getState()): string {
    const next = { ...from, ...change }
    const query = new URLSearchParams(
      parameters.flatMap((name) => (next[name] ? [[name, next[name]]] : [])),
    )
    return query.size > 0 ? `?${query}` : page.location.pathname
  }

  function navigate(change: Route, { replace = false } = {}): void {
    page.history[replace ? 'replaceState' : 'pushState'](null, '', hrefFor(change))
    route.setState(read(), true)
  }

  return { route, hrefFor, navigate }
}
