import { serveStatic } from '@hono/node-server/serve-static'
import { Hono, type MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import type { LocalServices } from '#core/base/sandbox-info.ts'
import { listen } from '#sandbox/http/listen.ts'
import { loopbackGuard } from '#sandbox/http/loopback-guard.ts'

type PageOptions = LocalServices & { port: number }
type PageServer = { url: string; stop(): Promise<void> }

export type ServePage = (options: PageOptions) => Promise<PageServer>

/** Serves the built page on loopback, with a `playground.json` that names the local services. */
export async function servePage({
  port,
  pageDir,
  ...services
}: PageOptions & { pageDir: string }): Promise<PageServer> {
  const { sandbox, proxy } = services
  const app = new Hono()
    .use(securityHeaders)
    // For another local playground that was given this address as a backend's. It holds no key.
    .get('/playground-backend.json', loopbackGuard({ extensions: false }), cors(), (c) =>
      c.json({
        sandbox: sandbox && { backendUrl: sandbox.backendUrl },
        proxy: proxy && { url: proxy.url },
      }),
    )
    .use(ownOriginOnly)
    .get('/playground.json', (c) => c.json(services, 200, { 'Cache-Control': 'no-store' }))
    .get('*', serveStatic({ root: pageDir }))

  return listen(app.fetch, port)
}

const securityHeaders: MiddlewareHandler = (c, next) => {
  // A meta tag cannot carry frame-ancestors, and a framed Commit button invites clickjacking.
  c.header('Content-Security-Policy', "frame-ancestors 'none'")
  c.header('X-Content-Type-Options', 'nosniff')
  // A request without Origin may still come from another site, such as through a script tag.
  c.header('Cross-Origin-Resource-Policy', 'same-origin')
  // A cached index.html would name the files of an earlier build.
  c.header('Cache-Control', 'no-cache')
  return next()
}

/** A foreign Host is DNS rebinding. Its port is free to differ, as it does through an SSH tunnel. */
const ownOriginOnly: MiddlewareHandler = async (c, next) => {
  const { host = '', origin } = c.req.header()
  const isLoopback = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)
  if (isLoopback && (origin === undefined || origin === `http://${host}`)) return next()
  return c.text('The playground answers only its own page, at 127.0.0.1 or localhost.', 403)
}
