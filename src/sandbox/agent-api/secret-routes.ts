import { type Context, Hono } from 'hono'
import * as z from 'zod/mini'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { readBody } from './read-request.ts'

const bodySchema = z.strictObject({
  secrets: z.record(z.string(), z.string().check(z.minLength(1))),
})

/** An App's secret slots. A scripted App reads no value, so only the fact that it was set is kept. */
export function secretRoutes({ catalog, identities }: Backend) {
  const filled = new Set<string>()

  function slotsOf(c: Context) {
    const userId = identities.accountOf(c)
    const id = Number(c.req.param('appId'))
    const app = catalog.withId(c, id)
    const slots = app.secrets ?? []
    const keyOf = (name: string) => {
      if (slots.some((slot) => slot.name === name)) return `${userId} ${app.name} ${name}`
      throw new ApiError(400, 'invalid_request', `${app.name} has no such secret slot.`)
    }
    const isFilled = (name: string) =>
      app.own ? app.own.secrets.has(name) : filled.has(keyOf(name))
    function status() {
      const missing = slots.filter(({ name, required }) => required && !isFilled(name))
      return {
        application_id: id,
        app: app.name,
        ready: missing.length === 0,
        missing_required: missing.map(({ name }) => name),
        slots: slots.map((slot) => ({
          ...slot,
          user_own: true,
          configured: isFilled(slot.name),
          app_provided: false,
        })),
      }
    }
    return { keyOf, status, values: app.own?.secrets }
  }

  return new Hono()
    .get('/:appId/secrets', (c) => c.json(slotsOf(c).status()))
    .post('/:appId/secrets', async (c) => {
      const { keyOf, status, values } = slotsOf(c)
      const { secrets } = await readBody(c, bodySchema)
      for (const key of Object.keys(secrets).map(keyOf)) filled.add(key)
      for (const [name, value] of Object.entries(secrets)) values?.set(name, value)
      return c.json(status())
    })
    .delete('/:appId/secrets/:name', (c) => {
      const { keyOf, values } = slotsOf(c)
      filled.delete(keyOf(c.req.param('name')))
      values?.delete(c.req.param('name'))
      return c.body(null, 204)
    })
}
