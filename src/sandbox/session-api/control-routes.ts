import { Hono } from 'hono'
import type { App } from '../engine/app.ts'
import { modelsOf } from '../engine/engine.ts'
import type { Backend } from './backend.ts'
import { refuse } from './read-request.ts'

export function controlRoutes(backend: Backend) {
  const { apps, dialect, sessions, idOf } = backend
  const { control } = dialect.paths

  function item(app: App) {
    const { name, label, secrets, needsKey } = app
    if (dialect.appItems === 'names') return name
    if (dialect.appItems === 'objects') return { name, secrets }
    const application_id = backend.applicationId(app)
    const flags = { is_active: true, is_public: !needsKey, artifact_ready: true }
    return { name, secrets, application_id, label, platform: 'sandbox', ...flags }
  }

  return new Hono()
    .get(`${control}/apps`, (c) => {
      idOf(c)
      // A key's Apps replace the public ones.
      return c.json(apps.filter((app) => !!app.needsKey === backend.hasKey(c)).map(item))
    })
    .get(`${control}/models`, (c) => {
      idOf(c)
      return c.json([...new Set(apps.flatMap(modelsOf))])
    })
    .post(`${control}/model`, (c) => {
      const created = !sessions.has(idOf(c))
      const model =
        modelsOf(backend.appOf(c)).find((each) => each === c.req.query('rig')) ?? refuse(400)
      backend.open(c, { model })
      return c.json({ success: true, rig: model, baml: model, created })
    })
}
