import { randomUUID } from 'node:crypto'
import { Hono } from 'hono'
import { stringify } from 'lossless-json'
import * as z from 'zod/mini'
import type { Refusal } from '../engine/app.ts'
import { models } from '../engine/engine.ts'
import { Thread } from '../engine/thread.ts'
import { ApiError } from './api-error.ts'
import { type Backend, ownThread } from './backend.ts'
import { Feed } from './feed.ts'
import { readBody, readInteger } from './read-request.ts'
import { startTurnSchema } from './start-turn-schema.ts'
import { streamFeed } from './stream-feed.ts'

function refusalError(refusal: Refusal) {
  return refusal === 'out-of-credit'
    ? new ApiError(402, 'payment_required', 'This account is out of credit.')
    : new ApiError(429, 'rate_limited', 'This account has started too many turns.', 2)
}

export function chatRoutes(backend: Backend) {
  const { engine, catalog, identities, idempotent } = backend

  return new Hono()
    .post('/', async (c) => {
      const userId = identities.userOf(c)
      const { cursor, ...intent } = await readBody(c, startTurnSchema)
      return idempotent(c, userId, intent, () => {
        const name = intent.app ?? undefined
        const id = intent.applicationId ?? undefined
        const model = intent.model ?? undefined
        if (intent.mode === 'direct' && name === undefined && id === undefined) {
          throw new ApiError(400, 'invalid_request', 'Direct mode needs an App.')
        }
        if (model !== undefined && !models.includes(model)) {
          throw new ApiError(400, 'invalid_request', `The models are ${models.join(' and ')}.`)
        }
        const app = catalog.resolve({ name, id, key: c.req.header('Aomi-App-Key') })
        const refusal = app.refuse?.(intent.message)
        if (refusal) throw refusalError(refusal)

        const sessionId = intent.sessionId ?? randomUUID()
        const thread = engine.threadsOf(userId).get(sessionId) ?? new Thread(sessionId)
        if (thread.activeTurn) {
          throw new ApiError(409, 'execution_conflict', 'A turn is still running in this session.')
        }
        const feed = Feed.of(thread)
        const position = feed.locate(cursor) ?? 0
        engine.threadsOf(userId).set(sessionId, thread)
        const wallet = intent.userState?.evm?.address ?? undefined
        const turnId = engine.startTurn(thread, intent.message, { app, wallet, model })
        return { ...feed.read(position).page, started_turn_id: turnId }
      })
    })
    .get('/:sessionId', async (c) => {
      const feed = Feed.of(ownThread(backend, c))
      const { thread } = feed
      const cursor = c.req.query('cursor')
      const deadline = Date.now() + (readInteger(c, 'wait', { min: 0, max: 30_000 }) ?? 0)
      const position = feed.seek(cursor)
      const commits = feed.commitsStamp()
      const isQuiet = () => position >= thread.log.length && commits === feed.commitsStamp()
      while (isQuiet() && !thread.closed && Date.now() < deadline) {
        await thread.nextChange(deadline - Date.now())
      }
      // Of the disruptions only expiry touches a poll, and the second seek reports it.
      feed.takeDisruption(position)
      const { page } = feed.read(feed.seek(cursor))
      return c.body(`${stringify(page)}`, 200, { 'Content-Type': 'application/json' })
    })
    .get('/:sessionId/stream', (c) =>
      streamFeed(c, Feed.of(ownThread(backend, c)), () => identities.isSignedIn(c)),
    )
    .post('/:sessionId/interrupt', async (c) => {
      const thread = ownThread(backend, c)
      const { turnId } = await readBody(c, z.strictObject({ turnId: z.string() }))
      return idempotent(c, identities.userOf(c), { turnId }, () => {
        const isRunning = thread.activeTurn?.id === turnId
        if (isRunning) thread.activeTurn?.interrupt()
        const end = thread.log.findLast((entry) => entry.kind === 'turn' && entry.turnId === turnId)
        if (end?.kind !== 'turn') {
          throw new ApiError(409, 'no_active_turn', 'This session has no such turn.')
        }
        return {
          // The request has no cursor, so any later start would make the page's own skip events.
          ...Feed.of(thread).read(0).page,
          ...(isRunning && { stopped_turn_id: turnId }),
          terminal_turn: { turn_id: turnId, state: end.state },
        }
      })
    })
}
