import { type Context, Hono } from 'hono'
import * as z from 'zod/mini'
import type { Backend } from './backend.ts'
import { readBody, readCount, refuse } from './read-request.ts'
import type { Session } from './session.ts'

const createSchema = z.strictObject({ public_key: z.nullish(z.string()) })

export function conversationRoutes(backend: Backend) {
  const { dialect, sessions } = backend
  const path = dialect.paths.conversations
  const summary = ({ thread }: Session) => ({
    [dialect.idField]: thread.id,
    title: thread.title ?? null,
    ...(dialect.archives && { is_archived: thread.archived }),
  })

  /** The header names the session. The id in the path is ignored. */
  function named(c: Context) {
    backend.requireAccount(c)
    return backend.loaded(c)
  }

  const routes = new Hono()
    .post(path, async (c) => {
      const body = dialect.accounts ? {} : await readBody(c, createSchema)
      if (dialect.accounts && (await c.req.text())) await readBody(c, z.strictObject({}))
      return c.json(summary(backend.open(c, { publicKey: body.public_key })))
    })
    .get(path, (c) => {
      backend.requireAccount(c)
      const owner = dialect.accounts ? 'account' : (c.req.query('public_key') ?? refuse(400))
      const owned = [...sessions.values()]
        .filter((session) => session.owner === owner.toLowerCase())
        .sort((a, b) => b.thread.updatedAt - a.thread.updatedAt)
      return c.json(owned.slice(0, readCount(c, 'limit')).map(summary))
    })
    .get(`${path}/:id`, (c) => c.json(summary(named(c))))
    .patch(`${path}/:id`, async (c) => {
      const { thread } = named(c)
      thread.title = (await readBody(c, z.strictObject({ title: z.string() }))).title
      return c.body(null)
    })
    .delete(`${path}/:id`, (c) => {
      backend.remove(named(c))
      return c.body(null)
    })

  for (const action of dialect.archives ? ['archive', 'unarchive'] : []) {
    routes.post(`${path}/:id/${action}`, (c) => {
      named(c).thread.archived = action === 'archive'
      return c.body(null)
    })
  }
  return routes
}
