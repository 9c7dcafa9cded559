import { type Context, Hono } from 'hono'
import * as z from 'zod/mini'
import { json } from '../http/json.ts'
import type { Backend } from './backend.ts'
import { createCallbacks } from './callbacks.ts'
import { parseJson, refuse } from './read-request.ts'
import type { Secrets } from './secrets.ts'
import type { Session } from './session.ts'
import { readWallet } from './user-state.ts'

const blank = { messages: [], system_events: [], title: null, is_processing: false }

export function chatRoutes(backend: Backend, secrets: Secrets) {
  const { engine, dialect, sessions } = backend
  const { chat } = dialect.paths
  const takeCallback = createCallbacks(engine)
  const snapshot = (c: Context, session: Session) => json(c, session.snapshot(engine.chain.id))

  return new Hono()
    .post(`${chat}/chat`, (c) => {
      backend.idOf(c)
      const message = c.req.query('message') ?? refuse(400)
      const app = backend.appOf(c)
      if (app.needsKey && !backend.hasKey(c)) refuse(c.req.header(dialect.keyHeader) ? 403 : 401)
      if (secrets.areMissing(c, app)) refuse(500)
      const refusal = app.refuse?.(message)
      if (refusal) refuse(refusal === 'rate-limited' ? 429 : 402)

      const session = backend.open(c, { publicKey: c.req.query('public_key') })
      session.wallet = readWallet(dialect, c.req.query('user_state') ?? '') ?? session.wallet
      if (message.trim() && !session.thread.activeTurn) {
        engine.startTurn(session.thread, message, session.speaker)
      }
      return snapshot(c, session)
    })
    .get(`${chat}/state`, (c) => {
      const session = sessions.get(backend.idOf(c))
      const text = c.req.query('user_state')
      const wallet = text === undefined ? undefined : (readWallet(dialect, text) ?? refuse(400))
      if (!session) return c.json(blank)
      session.wallet = wallet ?? session.wallet
      return snapshot(c, session)
    })
    .post(`${chat}/interrupt`, (c) => {
      const session = backend.loaded(c)
      session.thread.activeTurn?.interrupt()
      session.transcript.catchUp()
      session.transcript.inline.push({ InlineCall: { type: 'user_request', payload: 'interrupt' } })
      return snapshot(c, session)
    })
    .post('/api/system', (c) => {
      backend.requireAccount(c)
      const message = c.req.query('message') ?? refuse(400)
      const session = backend.open(c)
      const res = session.transcript.echo(message)
      const posted = parseJson(message, z.looseObject({}))
      if (posted) session.transcript.side.push(posted)
      takeCallback(session, message)
      return c.json({ res })
    })
}
