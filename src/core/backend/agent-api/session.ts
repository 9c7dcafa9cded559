import { hasCode, PlaygroundError } from '../../base/errors.ts'
import type { AgentProtocol } from '../../thread/protocols.ts'
import type { RequestStep } from '../../thread/request.ts'
import type { AppTarget, BackendSession, TurnInput } from '../../thread/session.ts'
import { autoApp, bareAgentHint, isAutoApp } from '../apps.ts'
import type { BackendOptions } from '../backend.ts'
import type { Http } from '../http.ts'
import { readSimulation, simulationAnswerSchema, simulationRequest } from '../read-simulation.ts'
import { createActions } from './actions.ts'
import { createCommits } from './commits.ts'
import { follow } from './follow.ts'
import { Pace } from './pace.ts'
import { chainOf, isActionStep } from './read-action.ts'
import { pageSchema } from './read-page.ts'

/** The portal retries an App that is starting several times before it answers. */
const startTimeoutMs = 90_000

interface Options extends BackendOptions {
  protocol: AgentProtocol
  /** Hears which App a turn is for, before it is sent. */
  onTurn(app: AppTarget): void
}

function targetFields(app: AppTarget, protocol: AgentProtocol) {
  if (protocol === 'g3') return { agent: app.name ?? app.id }
  if (protocol === 'g2' && isAutoApp(app)) return { mode: 'auto' }
  // Naming an App pins it. `mode` would say the same, and the oldest backends refuse the field.
  const applicationId = /^\d{1,15}$/.test(app.id ?? '') ? Number(app.id) : undefined
  return { app: app.name, applicationId }
}

/** A retry after a reload has only the frozen body to say which App it is for. */
function targetOf(body: string): AppTarget {
  const { mode, app, agent, applicationId } = JSON.parse(body)
  return mode === 'auto' ? autoApp : { name: app ?? agent, id: applicationId?.toString() }
}

function turnBody(sessionId: string, input: TurnInput, options: Options) {
  const { text, app, model, wallet } = input
  return {
    sessionId,
    message: text,
    ...targetFields(app, options.protocol),
    model,
    clientId: options.clientId,
    userState: {
      connection: { is_connected: wallet !== undefined },
      evm: wallet && { address: wallet.address, chain_id: wallet.chainId },
      ext: { client_type: 'web_ui' },
    },
  }
}

/** `http` already carries the bearer, the key and the thread headers. */
export function createSession(http: Http, sessionId: string, options: Options): BackendSession {
  let lastChainId: number | undefined
  const page = pageSchema(sessionId, () => lastChainId ?? options.walletChainId?.())
  const id = encodeURIComponent(sessionId)
  const once = (key: string = crypto.randomUUID()) => ({ 'Idempotency-Key': key })

  const pace = new Pace()
  const commits = createCommits(http)
  const actions = createActions(http, sessionId)
  const serving = (step: RequestStep | undefined) =>
    step && isActionStep(step) ? actions : commits

  return {
    readStep(step) {
      lastChainId ??= chainOf(step)
      return serving(step).readStep(step)
    },
    openAttempt: (step, ...others) => serving(step).openAttempt(step, ...others),
    report: (outcome) =>
      serving(outcome.steps[0]?.request)
        .report(outcome)
        .finally(() => pace.stir()),

    prepareTurn: (input) => ({
      key: crypto.randomUUID(),
      body: JSON.stringify(turnBody(sessionId, input, options)),
    }),

    async startTurn({ key, body }, cursor) {
      const app = targetOf(body)
      options.onTurn(app)
      lastChainId = JSON.parse(body).userState?.evm?.chain_id
      // The cursor is no part of what the key stands for, so it may differ between retries.
      const start = (cursor: string | undefined) =>
        http.json(
          {
            method: 'POST',
            path: '/v1/agent/chat',
            headers: once(key),
            body: { ...JSON.parse(body), cursor },
            timeoutMs: startTimeoutMs,
          },
          page,
        )
      const started = await start(cursor).catch((error) => {
        const hint =
          options.protocol === 'g3' && hasCode(error, 'app-unknown') && bareAgentHint(app)
        if (hint) throw new PlaygroundError('app-unknown', error.message, { ...error, hint })
        if (!hasCode(error, 'bad-cursor')) throw error
        return start(undefined)
      })
      pace.note(started)
      return started
    },

    async interrupt(turnId) {
      const path = `/v1/agent/chat/${id}/interrupt`
      // The page in the answer does not start at our cursor. The stream brings the same events in order.
      await http.text({ method: 'POST', path, headers: once(), body: { turnId } })
    },

    follow: (follower) => follow({ ...options, http, sessionId, schema: page, pace }, follower),

    async rename(title) {
      const path = `/v1/agent/sessions/${id}`
      await http.text({ method: 'PATCH', path, headers: once(), body: { title } })
    },

    async delete() {
      await http.text({ method: 'DELETE', path: `/v1/agent/sessions/${id}`, headers: once() })
    },

    async simulate(batch) {
      const body = simulationRequest(batch)
      const answer = await http.json(
        { method: 'POST', path: '/api/exec/simulate', body },
        simulationAnswerSchema,
      )
      return readSimulation(answer, batch)
    },
  }
}
