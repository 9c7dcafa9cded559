import { isHex } from 'viem'
import { redact } from '#core/base/redact.ts'
import type { Post } from './post-json.ts'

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
export function hiding(secrets: string[], post: Post): Post {
  const hide = (_key: string, value: unknown) =>
    typeof value === 'string' && !isHex(value) ? redact(value, secrets) : value
  return async (body) => {
    const text = await post(body)
    return redact(text, secrets) === text ? text : JSON.stringify(JSON.parse(text), hide)
  }
}
