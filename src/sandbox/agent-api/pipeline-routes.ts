import { type Context, Hono } from 'hono'
import { json } from '../http/json.ts'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { readInteger, readOffset } from './read-request.ts'
import { createToolRuns } from './tool-runs.ts'

/** Well under the limits, so that a client must follow `next`. A long list gets longer pages. */
const defaultPageSize = 5

function directory(c: Context, items: { name: string }[], kind = 'directory', max = 50) {
  const { path } = c.req
  const limit =
    readInteger(c, 'limit', { min: 1, max }) ??
    Math.min(max, Math.max(defaultPageSize, Math.ceil(items.length / 10)))
  const offset = readOffset(c)
  const end = offset + limit
  return c.json({
    kind: 'directory',
    path,
    entries: items
      .slice(offset, end)
      .map(({ name }) => ({ name, kind, href: `${path}/${encodeURIComponent(name)}` })),
    next: end < items.length ? `${path}?limit=${limit}&cursor=from-${end}` : null,
  })
}

/** The Pipeline's directory of tools. It runs only those of a builder's own App. */
export function pipelineRoutes({ catalog, generation, identities }: Backend) {
  const folder = generation.target === 'agent' ? 'toolsets' : 'apps'
  const appOf = (c: Context) => catalog.named(c, c.req.param('app') ?? '')
  const toolsOf = (c: Context) => appOf(c).tools ?? []
  const run = createToolRuns()

  function toolOf(c: Context) {
    const tool = toolsOf(c).find(({ name }) => name === c.req.param('tool'))
    if (!tool) throw new ApiError(404, 'operation_not_found', 'There is no such operation.')
    return tool
  }

  return new Hono()
    .use((c, next) => {
      identities.userOf(c)
      return next()
    })
    .get('/', (c) => directory(c, [{ name: folder }, { name: 'skills' }]))
    .get('/skills', (c) => directory(c, []))
    .get(`/${folder}`, (c) => directory(c, catalog.visible(c), 'directory', 20))
    .get(`/${folder}/:app`, (c) =>
      directory(c, toolsOf(c).length > 0 ? [{ name: 'operations' }] : []),
    )
    .get(`/${folder}/:app/operations`, (c) => directory(c, toolsOf(c), 'operation'))
    .get(`/${folder}/:app/operations/:tool`, (c) => {
      const { name, description, parameters: inputSchema } = toolOf(c)
      const href = c.req.path
      return json(c, { kind: 'operation', name, method: 'POST', href, description, inputSchema })
    })
    .post(`/${folder}/:app/operations/:tool`, (c) => {
      const { own } = appOf(c)
      const { name } = toolOf(c)
      if (own) return run(c, identities.userOf(c), own, name)
      throw new ApiError(501, 'tool_not_runnable', "A scripted App's tools run only in its chat.")
    })
}
