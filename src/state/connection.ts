import { queryOptions } from '@tanstack/react-query'
import { useStore } from 'zustand'
import { createAgentApi } from '#core/backend/agent-api/agent-api.ts'
import type { Backend, Identity } from '#core/backend/backend.ts'
import { isLoopback, normaliseBackendUrl } from '#core/backend/backend-url.ts'
import { hasCode, type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import { addIdentity, credentials, dropToken } from './credentials.ts'
import { route } from './route.ts'
import { sandbox } from './sandbox.ts'
import { type SavedConnection, settings } from './settings.ts'

export type Target =
  | { kind: 'none' }
  | { kind: 'invalid'; error: PlaygroundError }
  /** A link named it, and nothing is sent to it until the user agrees. */
  | { kind: 'untrusted'; url: string }
  | { kind: 'trusted'; url: string }

function targetOf(linked: string | undefined, saved: SavedConnection[]): Target {
  const named = linked ?? sandbox?.backendUrl ?? saved[0]?.url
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

export function backendAt(url: string): Backend {
  return createAgentApi({
    url,
    appKey: () => credentials.getState()[url]?.appKey,
    pageOrigin: location.origin,
    clientId: settings.getState().clientId,
  })
}

/** Who new threads on this backend belong to. */
export function useIdentity(url: string): Identity | undefined {
  return useStore(credentials, (vault) => vault[url]?.identities[0])
}

/** Signs in as a guest only on first need: a backend allows ten of those an hour. */
export function ensureIdentity(url: string): Promise<Identity> {
  return navigator.locks.request(`aomi-playground:sign-in:${url}`, async () => {
    const known = credentials.getState()[url]?.identities[0]
    if (known) return known
    const guest = await backendAt(url).signInAsGuest()
    addIdentity(url, guest)
    return guest
  })
}

export function appsQuery(url: string) {
  return queryOptions({
    // Whatever changes the key or the sign-in invalidates this, so that neither is in a query key.
    queryKey: ['backend', url, 'apps'],
    async queryFn() {
      const signedIn = credentials.getState()[url]?.identities.find(({ address }) => address)
      return backendAt(url)
        .listApps(signedIn?.token)
        .catch((error) => {
          if (!signedIn || !hasCode(error, 'signed-out')) throw error
          dropToken(url, signedIn.token)
          return backendAt(url).listApps()
        })
    },
    // This doubles as the check on the connection, so it comes back soon after a failure.
    refetchInterval: ({ state }) => (state.error ? 5000 : 60_000),
  })
}

export function modelsQuery(url: string) {
  return queryOptions({
    queryKey: ['backend', url, 'models'],
    queryFn: () => backendAt(url).listModels(),
    refetchInterval: ({ state }) => (state.error ? 30_000 : false),
  })
}
