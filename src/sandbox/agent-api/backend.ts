import type { Context } from 'hono'
import type { Engine } from '../engine/engine.ts'
import { ApiError } from './api-error.ts'
import type { Catalog } from './catalog.ts'
import type { Generation } from './generations.ts'
import type { Idempotent } from './idempotency.ts'
import type { Identities } from './identities.ts'

/** What the routes share. */
export type Backend = {
  engine: Engine
  generation: Generation
  catalog: Catalog
  identities: Identities
  idempotent: Idempotent
}

/** The caller's thread that the path names. Another identity's looks like none at all. */
export function ownThread({ engine, identities }: Backend, c: Context) {
  const thread = engine.threadsOf(identities.userOf(c)).get(c.req.param('sessionId') ?? '')
  if (!thread) throw new ApiError(404, 'session_not_found', 'There is no such session.')
  return thread
}
