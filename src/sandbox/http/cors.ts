import type { MiddlewareHandler } from 'hono'
import { cors as forAnyRequest } from 'hono/cors'

/** CORS for a request from a page. It copies each answer, which a command has no need to pay for. */
export function cors(options: Parameters<typeof forAnyRequest>[0]): MiddlewareHandler {
  const answer = forAnyRequest(options)
  return (c, next) => (c.req.header('Origin') ? answer(c, next) : next())
}
