import { Hono } from 'hono'
import * as z from 'zod/mini'
import type { Thread } from '../engine/thread.ts'
import { type Backend, ownThread } from './backend.ts'
import { readBody, readInteger, readOffset } from './read-request.ts'

const updateSchema = z.strictObject({
  title: z.nullish(z.string()),
  archived: z.nullish(z.boolean()),
})

function sessionView({ id, title, updatedAt, archived }: Thread) {
  return { id, title: title ?? null, updatedAt: Math.floor(updatedAt / 1000), archived }
}

export function sessionRoutes(backend: Backend) {
  const { engine, identities, idempotent } = backend

  return new Hono()
    .get('/', (c) => {
      // A run's chain may have a real one's id, so no page may take its thread up and offer it to a wallet.
      const threads = [...engine.threadsOf(identities.userOf(c)).values()].filter(
        ({ id }) => !engine.ledgerOf(id).chain.isLent,
      )
      const limit = readInteger(c, 'limit', { min: 1, max: 100 }) ?? 50
      const offset = readOffset(c)
      const end = offset + limit
      threads.sort((a, b) => b.updatedAt - a.updatedAt)
      return c.json({
        sessions: threads.slice(offset, end).map(sessionView),
        nextCursor: end < threads.length ? `from-${end}` : null,
      })
    })
    .get('/:sessionId', (c) => c.json(sessionView(ownThread(backend, c))))
    .patch('/:sessionId', async (c) => {
      const thread = ownThread(backend, c)
      const update = await readBody(c, updateSchema)
      return idempotent(c, identities.userOf(c), update, () => {
        thread.title = update.title ?? thread.title
        thread.archived = update.archived ?? thread.archived
        return sessionView(thread)
      })
    })
    .delete('/:sessionId', (c) => {
      const userId = identities.userOf(c)
      return idempotent(c, userId, {}, () => {
        engine.deleteThread(userId, ownThread(backend, c))
        return undefined
      })
    })
}
