import { type Context, Hono } from 'hono'
import type { App } from '../engine/app.ts'
import { modelsOf } from '../engine/engine.ts'
import type { Backend } from './backend.ts'
import { targetName } from './generations.ts'
import { readInteger, readThreadId } from './read-request.ts'

const toolset = ({ name, label }: App) => ({ name, display_name: label })

export function catalogRoutes({ engine, catalog, generation, identities }: Backend) {
  const { listings } = catalog

  function descriptors(c: Context, view: 'public' | 'full') {
    if (c.req.queries('platform')?.includes('sandbox') === false) return []
    return listings
      .filter(({ app }) => view === 'full' || (app && !app.needsKey))
      .map(({ id, name, label, state, app }) => ({
        name,
        application_id: id,
        label,
        platform: 'sandbox',
        is_public: !app?.needsKey,
        is_active: state !== 'inactive',
        chain_ids: [engine.chain.id],
        feature_catalog: app?.features ?? [],
        ...(view === 'full' && {
          artifact_ready: state !== 'loading',
          artifact_status: state === 'loading' ? 'pending' : 'ready',
          metadata: { source: 'sandbox' },
          secrets: (app?.secrets ?? []).map((slot) => ({ ...slot, user_own: true })),
        }),
      }))
  }

  function models(c: Context) {
    const id = readInteger(c, 'application_id', { min: 1, max: Number.MAX_SAFE_INTEGER })
    const apps = id ? [catalog.withId(c, id)] : listings.flatMap(({ app }) => app ?? [])
    return [...new Set(apps.flatMap(modelsOf))]
  }

  const publicRoutes = new Hono()
    .get('/models', (c) => c.json(models(c)))
    .get('/skills', (c) => c.json({ skills: [] }))
  const threadRoutes = new Hono().get('/models', (c) => {
    readThreadId(c)
    return c.json(models(c))
  })
  const routes = new Hono()

  if (generation.target === 'app') {
    publicRoutes.get('/apps', (c) => c.json(descriptors(c, 'public')))
    threadRoutes.get('/apps', (c) => {
      readThreadId(c)
      return c.json(descriptors(c, 'full'))
    })
  } else {
    const publicApps = listings.flatMap(({ app }) => (app && !app.needsKey ? [app] : []))
    publicRoutes.get('/toolsets', (c) => c.json(publicApps.map(toolset)))
    threadRoutes.get('/catalog', (c) => {
      identities.userOf(c)
      readThreadId(c)
      return c.json({ toolsets: catalog.visible(c).map(toolset), packages: [] })
    })
    routes.get('/agents/resolve', (c) => {
      const id = listings.find(({ app }) => app?.needsKey)?.id ?? 0
      const { name, label } = catalog.withId(c, id)
      const agent = targetName(generation, name)
      return c.json({ agent_id: id, agent, display_name: label, metadata: { source: 'sandbox' } })
    })
  }

  if (generation.publicCatalog) routes.route('/public/catalog', publicRoutes)
  return routes.route('/thread', threadRoutes)
}
