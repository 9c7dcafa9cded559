import { Hono } from 'hono'
import { cors } from 'hono/cors'
import { requestId } from 'hono/request-id'
import type { App } from '../engine/app.ts'
import type { Engine } from '../engine/engine.ts'
import { loopbackGuard } from '../http/loopback-guard.ts'
import { ApiError, errorResponse } from './api-error.ts'
import { authRoutes } from './auth-routes.ts'
import { createCatalog } from './catalog.ts'
import { chatRoutes } from './chat-routes.ts'
import { commitRoutes } from './commit-routes.ts'
import { createIdempotency } from './idempotency.ts'
import { createIdentities } from './identities.ts'
import { sessionRoutes } from './session-routes.ts'
import { simulateRoute } from './simulate-route.ts'

const publicCors = cors({ origin: '*', allowHeaders: ['Accept'], maxAge: 600 })

const portalCors = cors({
  origin: (origin) => origin,
  maxAge: 600,
  allowHeaders: [
    'Authorization',
    'Content-Type',
    'Idempotency-Key',
    'X-Session-Id',
    'X-Thread-Id',
    'X-Request-Id',
    'Last-Event-ID',
    'DPoP',
    'Payment-Signature',
    'X-Aomi-CSRF',
    'X-Aomi-Inference-Funding',
    'X-Aomi-Run-Budget-Microusd',
    'Aomi-App-Key',
  ],
  exposeHeaders: [
    'Retry-After',
    'X-Request-Id',
    'WWW-Authenticate',
    'DPoP-Nonce',
    'Payment-Required',
    'Payment-Response',
    'Payment-Receipt',
    'X-Payment-Response',
  ],
})

/** Aomi's Agent API, in its generation of Apps and Commits. */
export function agentApi(options: {
  engine: Engine
  apps: App[]
  appKey: string
  guestSignInsPerHour: number
  tokenSeconds: number
}) {
  const { engine, apps, appKey, guestSignInsPerHour, tokenSeconds } = options
  const catalog = createCatalog({ apps, appKey, chainId: engine.chain.id })
  const identities = createIdentities(tokenSeconds)
  const backend = { engine, catalog, identities, idempotent: createIdempotency() }

  return new Hono()
    .use(loopbackGuard({ extensions: false }))
    .use((c, next) => (c.req.path.startsWith('/api/public/') ? publicCors : portalCors)(c, next))
    .use(requestId())
    .route('/api', catalog.routes)
    .route('/api/auth', authRoutes(identities, guestSignInsPerHour))
    .route('/api/commits', commitRoutes(backend))
    .route('/api/exec/simulate', simulateRoute(backend))
    .route('/v1/agent/chat', chatRoutes(backend))
    .route('/v1/agent/sessions', sessionRoutes(backend))
    .notFound((c) => errorResponse(new ApiError(404, 'not_found', 'There is no such route.'), c))
    .onError(errorResponse)
}
