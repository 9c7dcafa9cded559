import * as z from 'zod/mini'
import { hasCode } from '../../base/errors.ts'
import { maybe } from '../../base/schemas.ts'
import type { AgentProtocol } from '../../thread/protocols.ts'
import type { AppTarget } from '../../thread/session.ts'
import { defaultAgent } from '../apps.ts'
import type { Backend, BackendOptions, Credential, SavedSession } from '../backend.ts'
import { headerSafe } from '../header-safe.ts'
import { heldKeys } from '../held-keys.ts'
import { createHttp, type Http } from '../http.ts'
import { keyRefusedError, signedOutError } from '../http-error.ts'
import { listAgents, listApps } from './catalogs.ts'
import type { Walks } from './pipeline.ts'
import { toMilliseconds } from './read-event.ts'
import { createSecrets } from './secrets.ts'
import { createSession } from './session.ts'
import { signInFromNode, signInFromPage, signInWithWallet } from './sign-in.ts'

/** Chat needs none of it, so it stays out of the page's first load. */
const pipeline = () => import('./pipeline.ts')

const modelsSchema = z.array(z.string())

const sessionPageSchema = z.object({
  sessions: z.array(
    z.object({
      id: z.string(),
      title: maybe(z.string()),
      updatedAt: z.number(),
      archived: maybe(z.boolean()),
    }),
  ),
  nextCursor: maybe(z.string()),
})

/** Aomi's Agent API: `/v1/agent`, in each of its generations. */
export function createAgentApi(options: BackendOptions, protocol: AgentProtocol = 'g2'): Backend {
  const { url, pageOrigin } = options
  const hasAgents = protocol === 'g3'
  // A preflight allows only the generation's own key header.
  const keyHeader = hasAgents ? 'Aomi-Agent-Key' : 'Aomi-App-Key'
  // The public catalog and sign-in allow no custom headers.
  const bare = createHttp(url, options.fetch)

  const walks: Walks = new Map()

  function threadHttp(
    sessionId: string,
    key: () => string | undefined,
    credential?: Credential,
  ): Http {
    return createHttp(url, options.fetch, async (request, next) => {
      const token = credential?.token()
      if (credential && !token) throw signedOutError(credential.wallet?.())
      const sentKey = headerSafe(key())
      const headers = {
        Authorization: token && `Bearer ${token}`,
        [keyHeader]: sentKey,
        'X-Session-Id': sessionId,
        'X-Thread-Id': sessionId,
        ...request.headers,
      }
      return next({ ...request, headers }).catch((error) => {
        if (token && hasCode(error, 'unauthorized')) {
          credential?.onRefused?.(token)
          throw signedOutError(credential?.wallet?.(), error)
        }
        throw sentKey && hasCode(error, 'key-required') ? keyRefusedError(error) : error
      })
    })
  }

  const keyedHttp = (key: string | undefined, token?: string) =>
    threadHttp(crypto.randomUUID(), () => key, token ? { token: () => token } : undefined)
  const catalogHttp = (token?: string, app?: AppTarget) => keyedHttp(options.appKey?.(app), token)

  return {
    url,
    protocol,
    abilities: {
      signIn: true,
      listsApps: !hasAgents,
      auto: protocol === 'g2',
      reportNeedsToken: false,
      defaultApp: hasAgents ? defaultAgent : 'default',
    },

    async listApps(token) {
      const keys = heldKeys(options)
      if (hasAgents) return listAgents(bare, keys)
      const keyed = [...keys, undefined].map((key) => keyedHttp(key, token))
      return listApps(keyed, protocol === 'g2' ? bare : undefined)
    },

    listTools: async (app, token) =>
      (await pipeline()).listTools(catalogHttp(token, app), app, walks),

    runTool: async (request, token) =>
      (await pipeline()).runTool(catalogHttp(token, request.app), request, {
        sendsAppId: !hasAgents,
        walks,
      }),

    // G3 keeps secrets by package, in bodies that Aomi has not published.
    ...(!hasAgents && { secrets: createSecrets(catalogHttp) }),

    listModels: () => catalogHttp().json({ path: '/api/thread/models' }, modelsSchema),

    async tryKey(app) {
      if (hasAgents) await catalogHttp(undefined, app).text({ path: '/api/agents/resolve' })
      else if (app.id) {
        const request = { path: '/api/thread/models', query: { application_id: app.id } }
        await catalogHttp(undefined, app).text(request)
      }
    },

    signInAsGuest: () => (pageOrigin ? signInFromPage(bare) : signInFromNode(bare)),

    signInWithWallet: (wallet) => signInWithWallet(bare, wallet, pageOrigin),

    async listSessions(token) {
      const sessions: z.infer<typeof sessionPageSchema>['sessions'] = []
      // A set visits each cursor once, so a backend that repeats one cannot keep us here.
      const cursors = new Set<string | undefined>([undefined])
      for (const cursor of cursors) {
        const request = { path: '/v1/agent/sessions', query: { limit: '100', cursor } }
        const page = await catalogHttp(token).json(request, sessionPageSchema)
        sessions.push(...page.sessions)
        if (page.nextCursor && page.sessions.length > 0) cursors.add(page.nextCursor)
      }
      return [...new Map(sessions.map((session) => [session.id, session])).values()]
        .filter((session) => !session.archived)
        .map(
          ({ id, title, updatedAt }): SavedSession => ({
            sessionId: id,
            title,
            updatedAt: toMilliseconds(updatedAt),
          }),
        )
    },

    session(sessionId, credential, app) {
      const http = threadHttp(sessionId, () => options.appKey?.(app), credential)
      const onTurn = (named: AppTarget) => {
        app = named
      }
      return createSession(http, sessionId, { ...options, protocol, onTurn })
    },
  }
}
