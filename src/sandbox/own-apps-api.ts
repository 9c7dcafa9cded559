import { type Context, Hono } from 'hono'
import * as z from 'zod/mini'
import { messageOf } from '#core/base/errors.ts'
import { ApiError, errorResponse } from './agent-api/api-error.ts'
import { readBody } from './agent-api/read-request.ts'
import type { App } from './engine/app.ts'
import { emptySlots } from './engine/empty-slots.ts'
import type { Engine } from './engine/engine.ts'
import { cors } from './http/cors.ts'
import { json } from './http/json.ts'
import { launchGuard } from './http/launch-guard.ts'
import { loopbackGuard } from './http/loopback-guard.ts'
import { modelStepRoutes } from './model-step-routes.ts'
import { deckRoutes } from './tape/deck-routes.ts'

const secretsSchema = z.strictObject({
  secrets: z.record(z.string(), z.string().check(z.minLength(1))),
})

/** What no protocol of Aomi's can say of a builder's App: how its build stands, and what is in it. */
function ownAppRoutes(apps: App[]) {
  function appOf(c: Context) {
    const app = apps.find(({ name }) => name === c.req.param('name'))
    if (!app?.own) throw new ApiError(404, 'app_not_found', 'No plugin of that name is loaded.')
    return { tools: app.tools ?? [], slots: app.secrets ?? [], own: app.own }
  }

  return new Hono()
    .get('/:name', (c) => {
      const { own, slots } = appOf(c)
      const { plugin, cannotChat } = own
      const emptySecrets = emptySlots({ own, secrets: slots })
      const {
        status,
        build: { id, manifest },
      } = plugin
      const release = `${manifest.version}+${id}`
      return c.json({ status, buildId: id, release, cannotChat, emptySecrets })
    })
    .get('/:name/build', (c) => {
      const { own, tools, slots } = appOf(c)
      const { id, manifest } = own.plugin.build
      const { version, sdkVersion, preamble, namespaces, text } = manifest
      return json(c, { id, version, sdkVersion, preamble, namespaces, tools, slots, text })
    })
    .get('/:name/journeys', async (c) => {
      const found = await appOf(c).own.journeys()
      return c.json(found.map(({ tape, ...rest }) => ({ ...rest, recordCommand: tape?.command })))
    })
    .get('/:name/tape', async (c) => {
      const found = await appOf(c).own.journeys()
      const { tape } = found.find(({ file }) => file === c.req.query('journey')) ?? {}
      if (!tape) throw new ApiError(404, 'not_found', 'That journey has no tape.')
      const text = await tape.text().catch((cause) => {
        throw new ApiError(400, 'invalid_request', messageOf(cause))
      })
      return c.text(text)
    })
    .get('/:name/secrets', (c) => {
      const { own, slots } = appOf(c)
      return c.json(slots.map(({ name }) => name).filter((name) => own.secrets.has(name)))
    })
    .post('/:name/secrets', async (c) => {
      const { own, slots } = appOf(c)
      const given = Object.entries((await readBody(c, secretsSchema)).secrets)
      if (!given.every(([name]) => slots.some((slot) => slot.name === name))) {
        throw new ApiError(400, 'invalid_request', 'The App has no such secret slot.')
      }
      for (const [name, value] of given) own.secrets.set(name, value)
      return c.body(null, 204)
    })
}

/** Stands in front of a protocol's API once it runs a builder's code and spends their money. */
export function ownAppsApi(options: {
  api: Pick<Hono, 'fetch'>
  apps: App[]
  engine: Engine
  token: string
}) {
  const routes = new Hono()
    .use(cors({ origin: (origin) => origin, allowHeaders: ['Content-Type'], maxAge: 600 }))
    .route('/apps', ownAppRoutes(options.apps))
    .route('/threads', modelStepRoutes(options.engine))
    .route('/threads', deckRoutes(options.engine))
    .onError(errorResponse)
  return new Hono()
    .use(loopbackGuard({ extensions: false }), launchGuard(options.token))
    .route('/sandbox', routes)
    .all('*', (c) => options.api.fetch(c.req.raw, c.env))
}
