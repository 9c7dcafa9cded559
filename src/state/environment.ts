import type { LocalServices } from '#core/base/sandbox-info.ts'

/** All that the state needs of a browser. */
export interface Environment {
  /** Web Storage is asked for at each use, since even naming it throws where site data is blocked. */
  storage: { databaseName: string; localStorage(): Storage; sessionStorage(): Storage }
  locks: Pick<LockManager, 'request' | 'query'>
  channel(name: string): Pick<BroadcastChannel, 'postMessage' | 'onmessage'>
  fetch: typeof fetch
  /** What runs beside this page. */
  localServices: LocalServices
  page: Pick<Window, 'location' | 'history' | 'document' | 'top' | 'self' | 'addEventListener'>
  /** Ends the work that goes on in the background, as closing the tab does. */
  signal?: AbortSignal
}
