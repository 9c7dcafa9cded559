import { type Context, Hono } from 'hono'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { readInteger, readOffset } from './read-request.ts'

/** Well under the limits, so that a client must follow `next`. */
const defaultPageSize = 5

function directory(c: Context, names: string[], kind = 'directory', max = 50) {
  const { path } = c.req
  const limit = readInteger(c, 'limit', { min: 1, max }) ?? defaultPageSize
  const offset = readOffset(c)
  const end = offset + limit
  return c.json({
    kind: 'directory',
    path,
    entries: names.slice(offset, end).map((name) => ({ name, kind, href: `${path}/${name}` })),
    next: end < names.length ? `${path}?limit=${limit}&cursor=from-${end}` : null,
  })
}

/** The Pipeline's directory of tools. It runs none of them. */
export function pipelineRoutes({ catalog, generation, identities }: Backend) {
  const folder = generation.target === 'agent' ? 'toolsets' : 'apps'
  const toolsOf = (c: Context) => catalog.named(c, c.req.param('app') ?? '').tools ?? []

  return new Hono()
    .use((c, next) => {
      identities.userOf(c)
      return next()
    })
    .get('/', (c) => directory(c, [folder, 'skills']))
    .get('/skills', (c) => directory(c, []))
    .get(`/${folder}`, (c) =>
      directory(
        c,
        catalog.visible(c).map(({ name }) => name),
        'directory',
        20,
      ),
    )
    .get(`/${folder}/:app`, (c) => directory(c, toolsOf(c).length > 0 ? ['operations'] : []))
    .get(`/${folder}/:app/operations`, (c) =>
      directory(
        c,
        toolsOf(c).map(({ name }) => name),
        'operation',
      ),
    )
    .get(`/${folder}/:app/operations/:tool`, (c) => {
      const tool = toolsOf(c).find(({ name }) => name === c.req.param('tool'))
      if (!tool) throw new ApiError(404, 'operation_not_found', 'There is no such operation.')
      const { name, description, parameters: inputSchema } = tool
      const href = c.req.path
      return c.json({ kind: 'operation', name, method: 'POST', href, description, inputSchema })
    })
}
