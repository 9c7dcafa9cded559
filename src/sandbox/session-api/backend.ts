import type { Context } from 'hono'
import type { App } from '../engine/app.ts'
import type { Engine } from '../engine/engine.ts'
import { type DialectName, dialects } from './dialects.ts'
import { refuse } from './read-request.ts'
import { Session } from './session.ts'

export type Backend = ReturnType<typeof createBackend>
export type SessionApiOptions = {
  engine: Engine
  apps: App[]
  appKey: string
  accountToken: string
  dialect: DialectName
}

/** Whoever knows a session's id can use it, so the engine sees one user. */
const everyone = 'session-api'

/** What the routes share: the sessions, and what a request's headers and query say of them. */
export function createBackend(options: SessionApiOptions) {
  const { engine, apps, appKey, accountToken } = options
  const dialect = dialects[options.dialect]
  const sessions = new Map<string, Session>()
  const idOf = (c: Context) => c.req.header(dialect.idHeaders[0]) || refuse(400)
  const hasAccount = (c: Context) => c.req.header('Authorization') === `Bearer ${accountToken}`
  const applicationId = (app: App) => apps.indexOf(app) + 1

  /** Leaving the App out asks for `default`, whichever App the session had. */
  function appOf(c: Context) {
    const id = dialect.appItems === 'objects-with-ids' && c.req.query('application_id')
    const name = c.req.query('app') || 'default'
    return (
      apps.find((app) => (id ? `${applicationId(app)}` === id : app.name === name)) ?? refuse(403)
    )
  }

  return {
    engine,
    apps,
    dialect,
    sessions,
    idOf,
    appOf,
    applicationId,
    hasKey: (c: Context) => c.req.header(dialect.keyHeader) === appKey,
    loaded: (c: Context) => sessions.get(idOf(c)) ?? refuse(404),

    requireAccount(c: Context) {
      if (dialect.accounts && !hasAccount(c)) refuse(401)
    },

    /** Makes the session if it is missing, and rebuilds it for another App or model. */
    open(c: Context, wanted: { model?: string; publicKey?: string | null | undefined } = {}) {
      const id = idOf(c)
      const app = appOf(c)
      const session = sessions.get(id) ?? new Session(id, app, dialect)
      sessions.set(id, session)
      engine.threadsOf(everyone).set(id, session.thread)
      session.use(app, wanted.model)
      if (!dialect.accounts) session.owner ??= wanted.publicKey?.toLowerCase()
      else if (hasAccount(c)) session.owner = 'account'
      return session
    },

    remove({ thread }: Session) {
      sessions.delete(thread.id)
      engine.deleteThread(everyone, thread)
    },
  }
}
