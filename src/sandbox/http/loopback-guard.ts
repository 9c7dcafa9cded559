import type { MiddlewareHandler } from 'hono'

const loopbackHost = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i
const extensionOrigin = /^(chrome|moz|safari-web)-extension:\/\/[\w-]+$/

function isLoopbackOrigin(origin: string) {
  return loopbackHost.test(/^https?:\/\/(.*)$/.exec(origin)?.[1] ?? '')
}

/** Keeps other sites out: `Host` stops DNS rebinding, and `Origin` stops their scripts and forms. */
export function loopbackGuard({ extensions }: { extensions: boolean }): MiddlewareHandler {
  return async (c, next) => {
    const refuse = (code: string, message: string) => c.json({ error: { code, message } }, 403)
    if (!loopbackHost.test(c.req.header('Host') ?? '')) {
      return refuse('host_not_allowed', 'The sandbox answers only at a loopback address.')
    }
    const origin = c.req.header('Origin')
    const allowed =
      origin === undefined
        ? // Another site's image or link sends no Origin, but the browser still marks it.
          c.req.header('Sec-Fetch-Site') !== 'cross-site'
        : isLoopbackOrigin(origin) || (extensions && extensionOrigin.test(origin))
    if (!allowed) {
      return refuse('origin_not_allowed', 'The sandbox answers only pages served from loopback.')
    }
    return next()
  }
}
