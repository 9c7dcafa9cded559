import { timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { launchTokenHeader } from '#core/base/launch-token.ts'

const refusal = {
  code: 'launch_token_required',
  message:
    "This sandbox runs a builder's own App, so it answers only the page and the command that it was started with. Open or reload the page that it printed. Give another command --plugin in place of --backend-url.",
}

/** Lets through only what carries this launch's token. A preflight cannot, and does nothing. */
export function launchGuard(token: string): MiddlewareHandler {
  const expected = Buffer.from(token)
  return async (c, next) => {
    if (c.req.method === 'OPTIONS') {
      await next()
      return c.res.headers.append('Access-Control-Allow-Headers', launchTokenHeader)
    }
    const given = Buffer.from(c.req.header(launchTokenHeader) ?? '')
    // Every token is as long as any other, so its length is no secret.
    if (given.length === expected.length && timingSafeEqual(given, expected)) return next()
    // Any page may read why it was refused.
    return c.json({ error: refusal }, 403, { 'Access-Control-Allow-Origin': '*' })
  }
}
