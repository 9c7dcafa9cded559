import * as z from 'zod/mini'
import { lenient } from '../../schemas.ts'
import { readApps } from '../apps.ts'
import type { Backend, BackendOptions, Secrets } from '../backend.ts'
import type { SessionProtocol } from '../protocols.ts'
import { dialects } from './dialects.ts'
import { createSession } from './session.ts'
import { sessionHttp } from './session-http.ts'

const storedSecretsSchema = z.object({ by_app: lenient(z.record(z.string(), z.array(z.string()))) })

/** Aomi's polling API of April to July 2026, in any of its dialects. */
export function createSessionApi(options: BackendOptions, protocol: SessionProtocol): Backend {
  const dialect = dialects[protocol]
  const http = () => sessionHttp(options, dialect, crypto.randomUUID())
  const path = '/api/secrets'

  // April lists no slots and cannot say which are filled.
  const secrets: Secrets = {
    needsWalletSignIn: false,
    async filled({ name = '' }) {
      const { by_app } = await http().json(
        { path, query: { client_id: options.clientId } },
        storedSecretsSchema,
      )
      return new Map(Object.entries(by_app ?? {})).get(name) ?? []
    },
    async fill({ name: app }, values) {
      const body = { client_id: options.clientId, secrets: values, app }
      await http().text({ method: 'POST', path, body, secrets: Object.values(values) })
    },
  }

  return {
    url: options.url,
    protocol,
    abilities: {
      signIn: false,
      listsApps: true,
      namesTools: protocol === 'thread',
      reportNeedsToken: dialect.hasAccounts,
      defaultApp: 'default',
    },
    listApps: async () =>
      readApps(await http().json({ path: `${dialect.control}/apps` }, z.array(z.unknown()))),
    listModels: () => http().json({ path: `${dialect.control}/models` }, z.array(z.string())),
    // Whoever knows a session's id may read it.
    signInAsGuest: async () => ({ userId: 'anyone', token: '' }),
    ...(protocol !== 'april' && { secrets }),
    session: (sessionId, _credential, app) => createSession({ options, dialect, sessionId, app }),
  }
}
