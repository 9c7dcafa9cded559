import * as z from 'zod/mini'
import { hasCode, PlaygroundError } from '../../errors.ts'
import { maybe } from '../../schemas.ts'
import { type AppDescriptor, readApps } from '../apps.ts'
import type { Backend, BackendOptions, Credential, SavedSession } from '../backend.ts'
import { createHttp, type Http } from '../http.ts'
import { signedOutError } from '../http-error.ts'
import { toMilliseconds } from './read-event.ts'
import { createSession } from './session.ts'
import { signInFromNode, signInFromPage, signInWithWallet } from './sign-in.ts'

const listSchema = z.array(z.unknown())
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

/** `fetch` would refuse such a header with an error that quotes the key. */
function headerSafe(appKey: string | undefined): string | undefined {
  const key = appKey?.trim()
  if (!key || /^[ -~]+$/.test(key)) return key || undefined
  throw new PlaygroundError('bad-input', 'The App key holds a character that no key has.', {
    hint: 'Copy it again, without line breaks or curly quotes.',
  })
}

function isSameApp(a: AppDescriptor, b: AppDescriptor): boolean {
  return a.id && b.id ? a.id === b.id : a.name === b.name && a.platform === b.platform
}

/** Aomi's Agent API: `/v1/agent`, with Commits. */
export function createAgentApi(options: BackendOptions): Backend {
  const { url, pageOrigin } = options
  // The public catalog and sign-in allow no custom headers.
  const bare = createHttp(url, options.fetch)

  function threadHttp(sessionId: string, credential?: Credential): Http {
    return createHttp(url, options.fetch, async (request, next) => {
      const token = credential?.token()
      if (credential && !token) throw signedOutError()
      const headers = {
        Authorization: token && `Bearer ${token}`,
        'Aomi-App-Key': headerSafe(options.appKey?.()),
        'X-Session-Id': sessionId,
        'X-Thread-Id': sessionId,
        ...request.headers,
      }
      return next({ ...request, headers }).catch((error) => {
        if (token && hasCode(error, 'signed-out')) credential?.onRefused?.(token)
        throw error
      })
    })
  }

  const catalogHttp = (token?: string) =>
    threadHttp(crypto.randomUUID(), token ? { token: () => token } : undefined)

  return {
    url,

    async listApps(token) {
      // The full list leaves out other platforms, and the public one leaves out private Apps.
      const [full, open] = await Promise.allSettled([
        catalogHttp(token).json({ path: '/api/thread/apps' }, listSchema),
        bare.json({ path: '/api/public/catalog/apps' }, listSchema),
      ])
      if (full.status === 'rejected' && open.status === 'rejected') throw full.reason
      const [known = [], others = []] = [full, open].map((list) =>
        list.status === 'fulfilled' ? readApps(list.value) : [],
      )
      return [...known, ...others.filter((app) => !known.some((other) => isSameApp(app, other)))]
    },

    listModels: () => catalogHttp().json({ path: '/api/thread/models' }, modelsSchema),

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

    session: (sessionId, credential) =>
      createSession(threadHttp(sessionId, credential), sessionId, options),
  }
}
