import { Hono } from 'hono'
import { HTTPException } from 'hono/http-exception'
import { cors } from '../http/cors.ts'
import { loopbackGuard } from '../http/loopback-guard.ts'
import { needsChain } from '../http/needs-chain.ts'
import { createBackend, type SessionApiOptions } from './backend.ts'
import { chatRoutes } from './chat-routes.ts'
import { controlRoutes } from './control-routes.ts'
import { conversationRoutes } from './conversation-routes.ts'
import { refuse } from './read-request.ts'
import { routeTable } from './route-table.ts'
import { createSecrets } from './secrets.ts'
import { sideChannel } from './side-channel.ts'
import { simulateRoute } from './simulate-route.ts'

const maxUrlBytes = 8192

/** Aomi's polling API of April to July 2026, in one of its dialects. */
export function sessionApi(options: SessionApiOptions) {
  const backend = createBackend(options)
  const { dialect } = backend
  const secrets = createSecrets(backend)
  const api = new Hono()
    .route('/', chatRoutes(backend, secrets))
    .route('/', sideChannel(backend))
    .route('/', controlRoutes(backend))
    .route('/', conversationRoutes(backend))
    .route('/', simulateRoute(backend))
    .route('/', secrets.routes)
  const frontProxyCors = cors({
    origin: (origin) => origin,
    maxAge: 600,
    allowMethods: ['GET', 'POST', 'DELETE', 'OPTIONS'],
    allowHeaders: [
      ...dialect.idHeaders,
      dialect.keyHeader,
      'Content-Type',
      'Authorization',
      ...(dialect.replays ? ['Last-Event-ID'] : []),
    ],
  })

  return new Hono()
    .use(loopbackGuard({ extensions: false }))
    .use(frontProxyCors)
    .use(needsChain(options.engine.chain))
    .use((c, next) => (c.req.url.length > maxUrlBytes ? refuse(414) : next()))
    .get('/health', (c) => c.text('OK'))
    .get('/api/openapi.json', (c) =>
      dialect.accounts ? c.json(routeTable(dialect, api.routes)) : refuse(404),
    )
    .route('/', api)
    .notFound((c) => c.body(null, 404))
    .onError((error, c) => c.body(null, error instanceof HTTPException ? error.status : 500))
}
