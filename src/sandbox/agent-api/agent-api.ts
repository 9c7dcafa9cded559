import { Hono } from 'hono'
import { requestId } from 'hono/request-id'
import type { App } from '../engine/app.ts'
import type { Engine } from '../engine/engine.ts'
import { cors } from '../http/cors.ts'
import { loopbackGuard } from '../http/loopback-guard.ts'
import { needsChain } from '../http/needs-chain.ts'
import { actionRoutes } from './action-routes.ts'
import { ApiError, errorResponse } from './api-error.ts'
import { authRoutes } from './auth-routes.ts'
import { createCatalog } from './catalog.ts'
import { catalogRoutes } from './catalog-routes.ts'
import { chatRoutes } from './chat-routes.ts'
import { commitRoutes } from './commit-routes.ts'
import { type Generation, keyHeader } from './generations.ts'
import { createIdempotency } from './idempotency.ts'
import { createIdentities } from './identities.ts'
import { pipelineRoutes } from './pipeline-routes.ts'
import { secretRoutes } from './secret-routes.ts'
import { sessionRoutes } from './session-routes.ts'
import { simulateRoute } from './simulate-route.ts'

const publicCors = cors({ origin: '*', allowHeaders: ['Accept'], maxAge: 600 })

const corsFor = (generation: Generation) =>
  cors({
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
      keyHeader(generation),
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

/** Aomi's Agent API, in one of its generations. */
export function agentApi(options: {
  engine: Engine
  apps: App[]
  appKey: string
  generation: Generation
  guestSignInsPerHour: number
  tokenSeconds: number
  listsUnreadyApps: boolean
}) {
  const { engine, generation, guestSignInsPerHour, tokenSeconds } = options
  const catalog = createCatalog(options)
  const identities = createIdentities(tokenSeconds)
  const backend = { engine, generation, catalog, identities, idempotent: createIdempotency() }
  const portalCors = corsFor(generation)

  return new Hono()
    .use(loopbackGuard({ extensions: false }))
    .use((c, next) => (c.req.path.startsWith('/api/public/') ? publicCors : portalCors)(c, next))
    .use(requestId())
    .use(needsChain(engine.chain))
    .route('/api', catalogRoutes(backend))
    .route('/api/auth', authRoutes(identities, engine.chain, guestSignInsPerHour))
    .route('/api/commits', generation.commits ? commitRoutes(backend) : new Hono())
    .route('/api/exec/simulate', simulateRoute(backend))
    .route('/v1/agent/chat', chatRoutes(backend))
    .route('/v1/agent/chat', actionRoutes(backend))
    .route('/v1/pipeline', pipelineRoutes(backend))
    .route('/v1/account/apps', secretRoutes(backend))
    .route('/v1/agent/sessions', sessionRoutes(backend))
    .notFound((c) => errorResponse(new ApiError(404, 'not_found', 'There is no such route.'), c))
    .onError(errorResponse)
}
