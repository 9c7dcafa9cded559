import type { Sensitive } from '#core/backend/wire/redactor.ts'
import { redact } from '#core/base/redact.ts'
import type { Base } from '../base.ts'
import { type Connection, createConnection } from './connection.ts'
import { createCredentials } from './credentials.ts'
import { targetOf } from './target.ts'
import { createTraffic } from './traffic.ts'

/** A provider's key is a long word in the URL's path or query, and may be quoted by itself. */
function keysIn(rpcUrl: string): string[] {
  const words = rpcUrl.replace(/\/\/([^/?@]*@)?[^/?]*/, '//$1').match(/[\w-]{12,}/g)
  return words ? [rpcUrl, ...words] : []
}

export function createConnections(base: Base) {
  const { settings, storage } = base
  const { sandbox, proxy } = base.environment.localServices
  const credentials = createCredentials(base)
  const traffic = createTraffic(base, sensitive)
  const known = new Map<string, Connection>()

  /** The one list of what stays out of the Wire tab, and of all that leaves the page. */
  function sensitive(): Sensitive[] {
    const { clientId, chains } = settings.getState()
    const entries = Object.values(credentials.vault.getState())
    const keys = entries.flatMap(({ appKey, appKeys = {} }) => [appKey, ...Object.values(appKeys)])
    const tokens = [
      ...entries.map(({ accountToken }) => accountToken),
      ...[
        ...entries.map(({ identities }) => identities),
        ...Object.values(credentials.guests.getState()),
      ]
        .flat()
        .map(({ token }) => token),
    ]
    const rest = [
      storage.sandboxKey.getState().key?.slice(2),
      ...chains.flatMap(({ rpcUrl }) => keysIn(rpcUrl)),
    ]
    return [
      [clientId, 'AOMI_CLIENT_ID'],
      ...[...keys, sandbox?.appKey].map((key): Sensitive => [key, 'AOMI_API_KEY']),
      ...[...tokens, sandbox?.accountToken].map((token): Sensitive => [token, 'AOMI_TOKEN']),
      ...rest.map((secret): Sensitive => [secret, 'AOMI_SECRET']),
    ]
  }

  const secrets = () => sensitive().map(([value]) => value)
  const sessionIds = () => [...storage.threads.getState().values()].map((info) => info.sessionId)
  const localUrls = [proxy?.url, sandbox?.backendUrl].filter((url) => url !== undefined)
  return {
    at(url: string): Connection {
      const connection = known.get(url) ?? createConnection(url, base, { credentials, traffic })
      known.set(url, connection)
      return connection
    },
    isTrusted: (url: string) => targetOf(url, settings.getState().connections).kind === 'trusted',
    credentials,
    localUrls,
    /** What a URL with no `backend` in it connects to. */
    localUrl: localUrls[0],
    /** This tab's traffic. It is held in memory only. */
    wireLog: traffic.log,
    secrets,
    /** For whatever leaves the page: a link, a file, its name, or the clipboard. */
    redact: <Data>(data: Data) => redact(data, [...secrets(), ...sessionIds()]),

    /** Hears of any change in a connection's settings, credentials, health or chain. */
    subscribe(listener: () => void): () => void {
      const stores = [settings, credentials.vault, credentials.guests, traffic.evidence]
      const stops = stores.map((store) => store.subscribe(listener))
      return () => {
        for (const stop of stops) stop()
      }
    },
  }
}

export type Connections = ReturnType<typeof createConnections>
