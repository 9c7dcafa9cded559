import { randomBytes, randomUUID } from 'node:crypto'
import type { Context } from 'hono'
import { ApiError } from './api-error.ts'

export type Identities = ReturnType<typeof createIdentities>
/** A grant with no origin is a command-line tool's, and works only without that header. */
type Grant = { userId: string; origin: string | undefined; expiresAt: number }

const widgetPrefix = 'aomi_wst_'
const bearerOf = (c: Context) => /^Bearer (\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1]

export function createIdentities(tokenSeconds: number) {
  const grants = new Map<string, Grant>()
  const accounts = new Map<string, string>()

  function grantOf(c: Context) {
    const grant = grants.get(bearerOf(c) ?? '')
    const isLive = grant && Date.now() < grant.expiresAt * 1000
    return isLive && grant.origin === c.req.header('Origin') ? grant : undefined
  }

  function userOf(c: Context) {
    const grant = grantOf(c)
    if (grant) return grant.userId
    const token = bearerOf(c)
    if (!token) throw new ApiError(401, 'unauthenticated', 'Sign in first.')
    const code = token.startsWith(widgetPrefix) ? 'invalid_widget_session' : 'invalid_token'
    throw new ApiError(401, code, 'The token is unknown, expired or from another origin.')
  }

  return {
    isSignedIn: (c: Context) => grantOf(c) !== undefined,

    userOf,

    /** The caller, who must have signed in with a wallet. */
    accountOf(c: Context) {
      const userId = userOf(c)
      if ([...accounts.values()].includes(userId)) return userId
      throw new ApiError(403, 'insufficient_scope', 'A guest may not do that.')
    },

    /** A wallet always signs in to the same account. */
    accountFor(address: string) {
      const userId = accounts.get(address) ?? randomUUID()
      accounts.set(address, userId)
      return userId
    },

    issueWidgetToken(userId: string, origin: string) {
      const token = widgetPrefix + randomBytes(24).toString('base64url')
      const expiresAt = Math.ceil(Date.now() / 1000) + tokenSeconds
      grants.set(token, { userId, origin, expiresAt })
      return {
        access_token: token,
        token_type: 'Bearer',
        expires_at: expiresAt,
        user: { id: userId },
      }
    },

    issueSessionToken(userId: string) {
      const token = randomBytes(24).toString('base64url')
      grants.set(token, { userId, origin: undefined, expiresAt: Number.POSITIVE_INFINITY })
      return token
    },

    revoke(c: Context) {
      grants.delete(bearerOf(c) ?? '')
    },
  }
}
