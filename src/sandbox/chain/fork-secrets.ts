import { isHex } from 'viem'
import { redact } from '#core/redact.ts'

/** Providers put their keys in a URL's path, query or user, and may quote one alone in an error. */
export function secretsIn(forkUrl: string): string[] {
  // anvil takes "@123" at the end for a block number, and quotes the URL without it.
  const endpoint = forkUrl.replace(/@\d+$/, '')
  const { href, pathname, searchParams, username, password } = new URL(endpoint)
  // Shorter parts are words such as "mainnet", and hiding those would garble reports.
  const parts = [...pathname.split('/'), ...searchParams.values(), username]
  return [endpoint, href, password, ...parts.filter(({ length }) => length >= 10)]
}

/** A fork's anvil names its source in errors and in `anvil_nodeInfo`. This reads its answers without that. */
export function fetchHiding(secrets: string[]): typeof fetch {
  const hide = (_key: string, value: unknown) =>
    typeof value === 'string' && !isHex(value) ? redact(value, secrets) : value
  return async (...request) => {
    const answer = await fetch(...request)
    const text = await answer.text()
    const body = redact(text, secrets) === text ? text : JSON.stringify(JSON.parse(text), hide)
    return new Response(body || null, {
      status: answer.status,
      headers: { 'Content-Type': 'application/json' },
    })
  }
}
