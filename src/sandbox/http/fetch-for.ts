import { isLoopback } from '#core/base/backend-url.ts'

/** Node's `fetch` ignores the usual proxy variables, and some networks have no other way out. */
export async function fetchFor({ href }: URL): Promise<typeof fetch> {
  const hasProxy = Object.entries(process.env).some(
    ([name, value]) => value && /^https?_proxy$/i.test(name),
  )
  if (!hasProxy || isLoopback(href)) return fetch
  const undici = await import('undici')
  const dispatcher = new undici.EnvHttpProxyAgent()
  return ((url: URL, init: object) =>
    undici.fetch(url, { ...init, dispatcher })) as unknown as typeof fetch
}
