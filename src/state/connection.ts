import { queryOptions, useQuery } from '@tanstack/react-query'
import { useStore } from 'zustand'
import { withUnlisted } from '#core/backend/apps.ts'
import type { Backend, Identity } from '#core/backend/backend.ts'
import { createBackend } from '#core/backend/create-backend.ts'
import { type Detection, detectProtocol } from '#core/backend/detect-protocol.ts'
import { blockedByBrowser } from '#core/backend/diagnose/address-rules.ts'
import type { Protocol } from '#core/backend/protocols.ts'
import { hasCode } from '#core/errors.ts'
import { addIdentity, credentials, dropToken } from './credentials.ts'
import { queryClient } from './query-client.ts'
import { sandbox } from './sandbox.ts'
import { savedConnection, settings } from './settings.ts'
import { takeTurns } from './take-turns.ts'
import { backendFetch } from './wire.ts'

export function backendAt(url: string, protocol: Protocol): Backend {
  return createBackend(protocol, {
    url,
    appKey: () => credentials.getState()[url]?.appKey,
    accountToken: () => credentials.getState()[url]?.accountToken,
    pageOrigin: location.origin,
    clientId: settings.getState().clientId,
    fetch: backendFetch,
    lock: takeTurns,
  })
}

/** A change of key, sign-in or chosen protocol calls this, so that none of them is in a query key. */
export function refreshBackend(url: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['backend', url] })
}

export function protocolQuery(url: string) {
  return queryOptions({
    queryKey: ['backend', url, 'protocol'],
    async queryFn(): Promise<Detection> {
      const blocked = blockedByBrowser(url, location.origin)
      if (blocked) throw blocked.error
      const protocol = savedConnection(url)?.protocol
      return protocol ? { protocol, evidence: 'You chose it.' } : detectProtocol(url, backendFetch)
    },
    staleTime: Infinity,
  })
}

/** The backend at a URL, once its protocol is known. */
export async function connectTo(url: string): Promise<Backend> {
  return backendAt(url, (await queryClient.fetchQuery(protocolQuery(url))).protocol)
}

export function useBackend(url: string): Backend | undefined {
  // Listing the Apps drives detection, and retries it.
  const { data } = useQuery({ ...protocolQuery(url), enabled: false })
  return data && backendAt(url, data.protocol)
}

/** Who new threads on this backend belong to. */
export function useIdentity(url: string): Identity | undefined {
  return useStore(credentials, (vault) => vault[url]?.identities[0])
}

/** A thread ends with its guest's token, so none is started on a token with less than this left. */
const shortestThreadMs = 3 * 60_000

/** Signs in as a guest only on first need: a backend allows ten of those an hour. */
export function ensureIdentity(backend: Backend): Promise<Identity> {
  if (!backend.abilities.signIn) return backend.signInAsGuest()
  const { url } = backend
  return takeTurns(`sign-in:${url}`, async () => {
    const known = credentials.getState()[url]?.identities[0]
    const isEnding =
      !known?.address && (known?.expiresAt ?? Infinity) < Date.now() + shortestThreadMs
    if (known && !isEnding) return known
    const guest = await backend.signInAsGuest()
    addIdentity(url, guest)
    return guest
  })
}

async function listApps(url: string) {
  const backend = await connectTo(url)
  const signedIn = credentials.getState()[url]?.identities.find(({ address }) => address)
  const apps = await backend.listApps(signedIn?.token).catch((error) => {
    if (!signedIn || !hasCode(error, 'signed-out')) throw error
    dropToken(url, signedIn.token)
    return backend.listApps()
  })
  // Where the protocol has no list, the sandbox still tells its own page what it hosts.
  const hosted =
    !backend.abilities.listsApps && url === sandbox?.backendUrl ? Object.keys(sandbox.apps) : []
  return withUnlisted(apps, hosted)
}

export function appsQuery(url: string) {
  return queryOptions({
    queryKey: ['backend', url, 'apps'],
    queryFn: () =>
      listApps(url).catch(async (error) => {
        // It may come back speaking another protocol.
        await queryClient.invalidateQueries({
          queryKey: protocolQuery(url).queryKey,
          refetchType: 'none',
        })
        throw error
      }),
    // This doubles as the check on the connection, so it comes back soon after a failure.
    refetchInterval: ({ state }) =>
      state.error ? Math.min(5000 * state.errorUpdateCount, 30_000) : 60_000,
  })
}

export function modelsQuery(url: string) {
  return queryOptions({
    queryKey: ['backend', url, 'models'],
    queryFn: async () => (await connectTo(url)).listModels(),
    refetchInterval: ({ state }) => (state.error ? 30_000 : false),
  })
}
