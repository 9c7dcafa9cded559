import { useStore } from 'zustand'
import { isLoopback, normaliseBackendUrl } from '#core/backend/backend-url.ts'
import { type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import { route } from './route.ts'
import { proxy, sandbox } from './sandbox.ts'
import { type SavedConnection, settings } from './settings.ts'

/** The backend that the URL names. */
export type Target =
  | { kind: 'none' }
  | { kind: 'invalid'; error: PlaygroundError }
  /** A link named it, and nothing is sent to it until the user agrees. */
  | { kind: 'untrusted'; url: string }
  | { kind: 'trusted'; url: string }

/** What a URL with no `backend` in it connects to. */
export const localDefault = proxy?.url ?? sandbox?.backendUrl

function targetOf(linked: string | undefined, saved: SavedConnection[]): Target {
  const named = linked ?? localDefault ?? saved[0]?.url
  if (!named) return { kind: 'none' }
  try {
    const url = normaliseBackendUrl(named)
    const isTrusted = isLoopback(url) || saved.some((connection) => connection.url === url)
    return { kind: isTrusted ? 'trusted' : 'untrusted', url }
  } catch (error) {
    return { kind: 'invalid', error: toPlaygroundError(error) }
  }
}

export function currentTarget(): Target {
  return targetOf(route.getState().backend, settings.getState().connections)
}

export function useTarget(): Target {
  const linked = useStore(route, ({ backend }) => backend)
  const saved = useStore(settings, ({ connections }) => connections)
  return targetOf(linked, saved)
}
