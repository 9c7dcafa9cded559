import { type Context, Hono } from 'hono'
import * as z from 'zod/mini'
import type { App } from '../engine/app.ts'
import type { Backend } from './backend.ts'
import { readBody, refuse } from './read-request.ts'

export type Secrets = ReturnType<typeof createSecrets>
type Slot = { clientId: string; app: string | undefined; name: string }

const fields = {
  client_id: z.string().check(z.minLength(1)),
  secrets: z.record(z.string(), z.string()),
}

/** Remembers which slots each browser has filled. Only a builder's own App is given the values. */
export function createSecrets({ apps, dialect, idOf, requireAccount }: Backend) {
  const appField = dialect.secretSlots ? z.nullish(z.string()) : z.optional(z.never())
  const bodySchema = z.strictObject({ ...fields, app: appField })
  let filled: Slot[] = []

  const valuesOf = (app: string | null | undefined) =>
    apps.find(({ name }) => name === app)?.own?.secrets

  function admit(c: Context) {
    requireAccount(c)
    if (dialect.secretSlots) idOf(c)
  }

  function clear(c: Context, name?: string) {
    admit(c)
    const clientId = c.req.query('client_id') ?? refuse(400)
    const app = dialect.secretSlots ? c.req.query('app') : undefined
    const before = filled.length
    const values = valuesOf(app)
    const hadValue = name ? values?.delete(name) : !!values?.size
    if (!name) values?.clear()
    filled = filled.filter(
      (slot) =>
        slot.clientId !== clientId ||
        slot.app !== (app ?? slot.app) ||
        slot.name !== (name ?? slot.name),
    )
    return hadValue || filled.length < before
  }

  const filledBy = (c: Context) => [
    ...filled.filter(
      ({ clientId, app }) => clientId === c.req.query('client_id') && !valuesOf(app),
    ),
    ...apps.flatMap(({ name: app, own }) =>
      [...(own?.secrets.keys() ?? [])].map((name) => ({ app, name })),
    ),
  ]

  const routes = new Hono()
    .post('/api/secrets', async (c) => {
      admit(c)
      const { client_id: clientId, app, secrets } = await readBody(c, bodySchema)
      const names = Object.keys(secrets)
      filled.push(...names.map((name) => ({ clientId, app: app ?? undefined, name })))
      for (const [name, value] of Object.entries(secrets)) valuesOf(app)?.set(name, value)
      return c.json({ handles: Object.fromEntries(names.map((name) => [name, `$SECRET:${name}`])) })
    })
    .delete('/api/secrets', (c) => c.json({ cleared: clear(c) }))
    .delete('/api/secrets/:name', (c) => c.json({ deleted: clear(c, c.req.param('name')) }))

  if (dialect.secretSlots) {
    routes.get('/api/secrets', (c) => {
      admit(c)
      const byApp = new Map<string, string[]>()
      for (const { app, name } of filledBy(c)) {
        if (app) byApp.set(app, [...new Set(byApp.get(app)).add(name)])
      }
      return c.json({ by_app: Object.fromEntries(byApp) })
    })
  }

  return {
    routes,
    /** Such an App will not load. */
    areMissing(c: Context, app: App) {
      const names = filledBy(c)
        .filter((slot) => slot.app === app.name)
        .map(({ name }) => name)
      const slots = dialect.secretSlots ? (app.secrets ?? []) : []
      return slots.some(({ name, required }) => required && !names.includes(name))
    },
  }
}
