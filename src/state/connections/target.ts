import { isLoopback, normaliseBackendUrl } from '#core/base/backend-url.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import type { SavedConnection } from '../storage/settings.ts'

/** The backend that the URL names. */
export type Target =
  | { kind: 'none' }
  | { kind: 'invalid'; error: PlaygroundError }
  /** A link named it, and nothing is sent to it until the user agrees. */
  | { kind: 'untrusted'; url: string }
  | { kind: 'trusted'; url: string }

export function targetOf(named: string | undefined, saved: SavedConnection[]): Target {
  if (!named) return { kind: 'none' }
  try {
    const url = normaliseBackendUrl(named)
    const isTrusted = isLoopback(url) || saved.some((connection) => connection.url === url)
    return { kind: isTrusted ? 'trusted' : 'untrusted', url }
  } catch (error) {
    return { kind: 'invalid', error: toPlaygroundError(error) }
  }
}
