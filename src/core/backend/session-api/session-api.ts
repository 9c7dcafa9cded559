import * as z from 'zod/mini'
import { stringifyJson } from '../../base/json.ts'
import { lenient } from '../../base/schemas.ts'
import type { SessionProtocol } from '../../thread/protocols.ts'
import type { AppTarget } from '../../thread/session.ts'
import { readApps } from '../apps.ts'
import type { Backend, BackendOptions, Secrets } from '../backend.ts'
import { heldKeys, mergeLists } from '../held-keys.ts'
import { keyRefusedError } from '../http-error.ts'
import { dialects } from './dialects.ts'
import { createSession } from './session.ts'
import { sessionHttp } from './session-http.ts'

const storedSecretsSchema = z.object({ by_app: lenient(z.record(z.string(), z.array(z.string()))) })

/** Aomi's polling API of April to July 2026, in any of its dialects. */
export function createSessionApi(options: BackendOptions, protocol: SessionProtocol): Backend {
  const dialect = dialects[protocol]
  const keyedHttp = (key: string | undefined) =>
    sessionHttp(options, dialect, crypto.randomUUID(), () => key)
  const http = (app?: AppTarget) => keyedHttp(options.appKey?.(app))
  const listWith = (key: string | undefined) =>
    keyedHttp(key)
      .json({ path: `${dialect.control}/apps` }, z.array(z.unknown()))
      .then(readApps)
  const path = '/api/secrets'

  // April lists no slots and cannot say which are filled.
  const secrets: Secrets = {
    needsWalletSignIn: false,
    async filled(app) {
      const { by_app } = await http(app).json(
        { path, query: { client_id: options.clientId } },
        storedSecretsSchema,
      )
      return new Map(Object.entries(by_app ?? {})).get(app.name ?? '') ?? []
    },
    async fill(app, values) {
      const body = { client_id: options.clientId, secrets: values, app: app.name }
      await http(app).text({ method: 'POST', path, body, secrets: Object.values(values) })
    },
  }

  return {
    url: options.url,
    protocol,
    abilities: {
      signIn: false,
      listsApps: true,
      auto: false,
      reportNeedsToken: dialect.hasAccounts,
      defaultApp: 'default',
    },
    // A key's Apps replace the public ones, so the list is also read with none.
    listApps: () => mergeLists([undefined, ...heldKeys(options)].map(listWith)),
    async tryKey(app) {
      const [keyed, open] = await Promise.all([options.appKey?.(app), undefined].map(listWith))
      if (keyed?.some(({ name }) => name === app.name)) return
      // A key that the backend does not know counts as none.
      if (stringifyJson(keyed) === stringifyJson(open)) throw keyRefusedError()
    },
    listModels: () => http().json({ path: `${dialect.control}/models` }, z.array(z.string())),
    // Whoever knows a session's id may read it.
    signInAsGuest: async () => ({ userId: 'anyone', token: '' }),
    ...(protocol !== 'april' && { secrets }),
    session: (sessionId, _credential, app) => createSession({ options, dialect, sessionId, app }),
  }
}
