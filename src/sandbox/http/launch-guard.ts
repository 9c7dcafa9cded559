import { createHash, timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { launchTokenHeader } from '#core/base/launch-token.ts'

const digest = (text: string) => createHash('sha256').update(text).digest()

const refusal = {
  code: 'launch_token_required',
  message:
    "This sandbox runs a builder's own App, so it answers only the page and the command that it was started with. Open or reload the page that it printed. Give another command --plugin in place of --backend-url.",
}

/** Lets through only what carries this launch's token. A preflight cannot, and does nothing. */
export function launchGuard(token: string): MiddlewareHandler {
  const expected = digest(token)
  return async (c, next) => {
    if (c.req.method === 'OPTIONS') {
      await next()
      return c.res.headers.append('Access-Control-Allow-Headers', launchTokenHeader)
    }
    if (timingSafeEqual(digest(c.req.header(launchTokenHeader) ?? ''), expected)) return next()
    // Any page may read why it was refused.
    return c.json({ error: refusal }, 403, { 'Access-Control-Allow-Origin': '*' })
  }
}
