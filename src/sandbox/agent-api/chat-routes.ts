import { randomUUID } from 'node:crypto'
import { Hono } from 'hono'
import * as z from 'zod/mini'
import { routeAuto } from '../apps/auto.ts'
import type { Refusal } from '../engine/app.ts'
import { modelsOf } from '../engine/engine.ts'
import { Thread } from '../engine/thread.ts'
import { json } from '../http/json.ts'
import { ApiError } from './api-error.ts'
import { type Backend, ownThread } from './backend.ts'
import { Feed } from './feed.ts'
import { targetName } from './generations.ts'
import { readBody, readInteger } from './read-request.ts'
import { startTurnSchema } from './start-turn-schema.ts'
import { streamFeed } from './stream-feed.ts'

const refusals: Record<Refusal, ConstructorParameters<typeof ApiError>> = {
  'out-of-credit': [402, 'payment_required', 'This account is out of credit.'],
  'builder-debt': [402, 'builder_debt', "The App's builder has an unpaid balance."],
  'rate-limited': [429, 'rate_limited', 'This account has started too many turns.', 2],
}

export function chatRoutes(backend: Backend) {
  const { engine, generation, catalog, identities, idempotent } = backend
  const intentSchema = startTurnSchema(generation)
  const feedOf = (thread: Thread) => Feed.of(thread, generation)
  /** A session keeps the agent of its first turn. */
  const agents = new WeakMap<Thread, string>()

  const routes = new Hono()
    .post('/', async (c) => {
      const userId = identities.userOf(c)
      const { cursor, ...intent } = await readBody(c, intentSchema)
      return idempotent(c, userId, intent, () => {
        const sessionId = intent.sessionId ?? randomUUID()
        const thread = engine.threadsOf(userId).get(sessionId) ?? new Thread(sessionId)
        const agent = agents.get(thread)
        const name = intent.app ?? intent.agent ?? agent
        if (agent && name !== agent) {
          throw new ApiError(409, 'thread_agent_mismatch', `This session belongs to ${agent}.`)
        }
        const id = intent.applicationId ?? undefined
        const model = intent.model ?? undefined
        if (intent.mode === 'direct' && name === undefined && id === undefined) {
          throw new ApiError(400, 'invalid_request', 'Direct mode needs an App.')
        }
        const named = catalog.resolve(c, { name, id })
        const isAuto = generation.mode && name === undefined && id === undefined
        const app = isAuto ? routeAuto(catalog.visible(c), named, intent.message) : named
        const offered = modelsOf(app)
        if (model !== undefined && !offered.includes(model)) {
          const choice = `${app.name} runs on ${offered.join(' or ') || 'no model yet'}`
          throw new ApiError(400, 'invalid_request', `${choice}, and not on ${model}.`)
        }
        const refusal = app.refuse?.(intent.message)
        if (refusal) throw new ApiError(...refusals[refusal])

        const feed = feedOf(thread)
        if (feed.openTurnId) {
          throw new ApiError(409, 'execution_conflict', 'A turn is still running in this session.')
        }
        const position = feed.locate(cursor) ?? 0
        engine.threadsOf(userId).set(sessionId, thread)
        if (generation.target === 'agent') agents.set(thread, targetName(generation, app.name))
        const { address, chain_id } = intent.userState?.evm ?? {}
        const speaker = {
          app,
          model,
          wallet: address ?? undefined,
          walletChainId: chain_id ?? undefined,
        }
        const turnId = engine.startTurn(thread, intent.message, speaker)
        return { ...feed.read(position).page, started_turn_id: turnId }
      })
    })
    .get('/:sessionId', async (c) => {
      const feed = feedOf(ownThread(backend, c))
      const { thread } = feed
      const cursor = c.req.query('cursor')
      const deadline = Date.now() + (readInteger(c, 'wait', { min: 0, max: 30_000 }) ?? 0)
      const position = feed.seek(cursor)
      const commits = feed.commitsStamp()
      const isQuiet = () => position >= feed.log.length && commits === feed.commitsStamp()
      while (isQuiet() && !thread.closed && Date.now() < deadline) {
        await thread.nextChange(deadline - Date.now())
      }
      // Of the disruptions only expiry touches a poll, and the second seek reports it.
      feed.takeDisruption(position)
      const { page } = feed.read(feed.seek(cursor))
      return json(c, page)
    })
    .post('/:sessionId/interrupt', async (c) => {
      const feed = feedOf(ownThread(backend, c))
      const { turnId } = await readBody(c, z.strictObject({ turnId: z.string() }))
      return idempotent(c, identities.userOf(c), { turnId }, () => {
        const isRunning = feed.openTurnId === turnId
        if (isRunning) feed.interrupt()
        const end = feed.log.findLast((entry) => entry.kind === 'turn' && entry.turnId === turnId)
        if (end?.kind !== 'turn') {
          throw new ApiError(409, 'no_active_turn', 'This session has no such turn.')
        }
        return {
          // The request has no cursor, so any later start would make the page's own skip events.
          ...feed.read(0).page,
          ...(isRunning && { stopped_turn_id: turnId }),
          terminal_turn: { turn_id: turnId, state: end.state },
        }
      })
    })

  if (!generation.stream) return routes
  return routes.get('/:sessionId/stream', (c) =>
    streamFeed(c, feedOf(ownThread(backend, c)), () => identities.isSignedIn(c)),
  )
}
