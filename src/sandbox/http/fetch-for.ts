import type * as Undici from 'undici'
import { isLoopback } from '#core/base/backend-url.ts'

async function fetchThrough(open: (undici: typeof Undici) => Undici.Dispatcher) {
  const undici = await import('undici')
  const dispatcher = open(undici)
  return ((url: URL, init: object) =>
    undici.fetch(url, { ...init, dispatcher })) as unknown as typeof fetch
}

/** Node's `fetch` ignores the usual proxy variables, and some networks have no other way out. */
export async function fetchFor({ href }: URL): Promise<typeof fetch> {
  const hasProxy = Object.entries(process.env).some(
    ([name, value]) => value && /^https?_proxy$/i.test(name),
  )
  if (!hasProxy || isLoopback(href)) return fetch
  return fetchThrough((undici) => new undici.EnvHttpProxyAgent())
}

/** Node's `fetch` gives up on a server that is silent for five minutes, however long we would wait. */
export async function fetchThatWaits(seconds: number): Promise<typeof fetch> {
  if (seconds < 300) return fetch
  return fetchThrough((undici) => new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 }))
}
