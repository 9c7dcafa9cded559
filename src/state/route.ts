import { createStore } from 'zustand/vanilla'

const parameters = ['backend', 'app', 'thread', 'view', 'recording', 'present', 'prompt'] as const

/** What the URL holds. Never a key, and never a session id. */
export type Route = { [Name in (typeof parameters)[number]]?: string | undefined }

function readRoute(): Route {
  const query = new URLSearchParams(location.search)
  return Object.fromEntries(parameters.map((name) => [name, query.get(name)?.trim() || undefined]))
}

export const route = createStore<Route>(readRoute)

window.addEventListener('popstate', () => route.setState(readRoute(), true))

export function hrefFor(change: Route, from: Route = route.getState()): string {
  const next = { ...from, ...change }
  const query = new URLSearchParams(
    parameters.flatMap((name) => (next[name] ? [[name, next[name]]] : [])),
  )
  return query.size > 0 ? `?${query}` : location.pathname
}

export function navigate(change: Route, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', hrefFor(change))
  route.setState(readRoute(), true)
}
