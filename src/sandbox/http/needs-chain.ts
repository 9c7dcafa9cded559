import type { MiddlewareHandler } from 'hono'
import type { Chain } from '../chain/chain.ts'

/** Turns away new work once the chain is gone. Threads can still be read, stopped and deleted. */
export function needsChain(chain: Chain): MiddlewareHandler {
  return async (c, next) => {
    const isWork = c.req.method === 'POST' && /\/(chat|simulate|wallet-attempts)$/.test(c.req.path)
    if (!isWork || !chain.hasStopped) return next()
    return c.json({ error: { code: 'sandbox_chain_stopped' } }, 503)
  }
}
