import { type Context, Hono } from 'hono'
import type { App } from '../engine/app.ts'
import { models } from '../engine/engine.ts'
import { ApiError } from './api-error.ts'
import { readThreadId } from './read-request.ts'

export type Catalog = ReturnType<typeof createCatalog>
type Listing = { name: string; label: string; state: 'ready' | 'inactive' | 'loading'; app?: App }

/** The examples hold the ids that come after this many Apps, so that a new App moves no id. */
const appsBeforeExamples = 6

const examples: Listing[] = [
  { name: 'inactive-example', label: 'Always inactive', state: 'inactive' },
  { name: 'loading-example', label: 'Always loading', state: 'loading' },
]

export function createCatalog(options: { apps: App[]; appKey: string; chainId: number }) {
  const { apps, appKey, chainId } = options
  const ready = apps.map(
    (app): Listing => ({ name: app.name, label: app.label, state: 'ready', app }),
  )
  const listings = [
    ...ready.slice(0, appsBeforeExamples),
    ...examples,
    ...ready.slice(appsBeforeExamples),
  ].map((listing, index) => ({ ...listing, id: index + 1 }))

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
        chain_ids: [chainId],
        feature_catalog: app?.features ?? [],
        ...(view === 'full' && {
          artifact_ready: state !== 'loading',
          artifact_status: state === 'loading' ? 'pending' : 'ready',
          metadata: { source: 'sandbox' },
          secrets: [],
        }),
      }))
  }

  return {
    routes: new Hono()
      .get('/public/catalog/apps', (c) => c.json(descriptors(c, 'public')))
      .get('/public/catalog/models', (c) => c.json(models))
      .get('/public/catalog/skills', (c) => c.json({ skills: [] }))
      .use('/thread/*', (c, next) => {
        readThreadId(c)
        return next()
      })
      .get('/thread/apps', (c) => c.json(descriptors(c, 'full')))
      .get('/thread/models', (c) => c.json(models)),

    /** The App that a turn asks for, if the caller may use it now. */
    resolve(target: { name: string | undefined; id: number | undefined; key: string | undefined }) {
      const name = target.name ?? (target.id === undefined ? 'default' : undefined)
      const listing = listings.find(
        (each) => each.name === (name ?? each.name) && each.id === (target.id ?? each.id),
      )
      if (!listing) throw new ApiError(404, 'app_not_found', 'The sandbox has no such App.')
      const { app, state } = listing
      if (state === 'loading') throw new ApiError(503, 'app_loading', 'The App is starting.', 2)
      if (!app) throw new ApiError(409, 'app_inactive', 'The App is switched off.')
      if (app.needsKey && !target.key) {
        throw new ApiError(401, 'app_key_required', `${app.name} is private and needs its key.`)
      }
      if (app.needsKey && target.key !== appKey) {
        throw new ApiError(403, 'app_key_not_scoped', `That key does not open ${app.name}.`)
      }
      return app
    },
  }
}
