import type { Backend, Identity } from '#core/backend/backend.ts'
import { createBackend } from '#core/backend/create-backend.ts'
import { JourneyChain } from '#core/journeys/journey-chain.ts'
import { protocolQuery } from '#state/connection.ts'
import { changeCredentials, credentials, dropToken } from '#state/credentials.ts'
import { queryClient } from '#state/query-client.ts'
import { sandbox } from '#state/sandbox.ts'
import { settings } from '#state/settings.ts'
import { takeTurns } from '#state/take-turns.ts'
import { backendFetch } from '#state/wire.ts'

const sandboxChain = sandbox && JourneyChain.ofSandbox(sandbox)

const sandboxAt = (url: string) => (url === sandbox?.backendUrl ? sandbox : undefined)

export function chainFor(url: string): JourneyChain | undefined {
  return sandboxAt(url) && sandboxChain
}

function keysFor(url: string) {
  const { appKey, accountToken } = credentials.getState()[url] ?? {}
  return {
    appKey: appKey ?? sandboxAt(url)?.appKey,
    accountToken: accountToken ?? sandboxAt(url)?.accountToken,
  }
}

/** Everything that a backend may echo and a stored run must not hold. */
export function secretsFor(url: string): (string | undefined)[] {
  const tokens = credentials.getState()[url]?.identities.map(({ token }) => token) ?? []
  return [...Object.values(keysFor(url)), ...tokens, settings.getState().clientId]
}

/** Unlike the chat's, it falls back on the sandbox's own keys, and shares no thread with other tabs. */
export async function backendForRuns(url: string): Promise<Backend> {
  const { protocol } = await queryClient.fetchQuery(protocolQuery(url))
  return createBackend(protocol, {
    url,
    appKey: () => keysFor(url).appKey,
    accountToken: () => keysFor(url).accountToken,
    pageOrigin: location.origin,
    clientId: settings.getState().clientId,
    fetch: backendFetch,
  })
}

/** Any guest that this browser already has will do: a backend allows ten new ones an hour. */
export function guestOf(backend: Backend, refusedToken?: string): Promise<Identity> {
  if (!backend.abilities.signIn) return backend.signInAsGuest()
  const { url } = backend
  return takeTurns(`sign-in:${url}`, async () => {
    if (refusedToken) dropToken(url, refusedToken)
    const known = credentials.getState()[url]?.identities.find(({ address }) => !address)
    if (known) return known
    const guest = await backend.signInAsGuest()
    // Last, because the first identity is the one that new threads belong to.
    changeCredentials(url, ({ identities }) => ({ identities: [...identities, guest] }))
    return guest
  })
}
