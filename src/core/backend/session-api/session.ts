import * as z from 'zod/mini'
import { hasCode, PlaygroundError } from '../../base/errors.ts'
import { hasEnded, hasLanded } from '../../commit/commit-record.ts'
import type { RecordStep } from '../../thread/outcome.ts'
import { isServiceFee } from '../../thread/service-fee.ts'
import type { AppTarget, BackendSession } from '../../thread/session.ts'
import type { BackendOptions } from '../backend.ts'
import { grantFreely } from '../grant-freely.ts'
import { readSimulation, simulationAnswerSchema, simulationRequest } from '../read-simulation.ts'
import { callbacksFor, toldOf } from './callbacks.ts'
import type { Dialect } from './dialects.ts'
import { follow } from './follow.ts'
import { toSteps } from './pending-list.ts'
import { pollMs } from './poll-snapshots.ts'
import { appQuery, sessionHttp } from './session-http.ts'
import { SnapshotQueue } from './snapshot-queue.ts'
import { writeUserState } from './user-state.ts'

const text = z.optional(z.string())
const turnSchema = z.object({
  message: z.string(),
  app: z.object({ name: text, id: text }),
  model: text,
  userState: z.string(),
  /** With no idempotency keys here, a retry knows its message by its place in the transcript. */
  prompts: z.number(),
})

interface Options {
  options: BackendOptions
  dialect: Dialect
  sessionId: string
  app: AppTarget | undefined
}

function notTaken(message: string, hint: string): PlaygroundError {
  return new PlaygroundError('conflict', message, { hint })
}

export function createSession({ options, dialect, sessionId, app }: Options): BackendSession {
  const http = sessionHttp(options, dialect, sessionId, () => options.appKey?.(app))
  const name = `${options.url} ${sessionId}`
  const client_id = options.clientId
  const conversation = `${dialect.conversations}/${encodeURIComponent(sessionId)}`
  const stateRequest = () => ({
    path: `${dialect.chat}/state`,
    query: { client_id, ...(dialect.namesAppOnState && appQuery(app, dialect)) },
  })
  const queue = new SnapshotQueue({
    ...options,
    http,
    name,
    stateRequest,
    createRequest: () => ({
      method: 'POST',
      path: dialect.conversations,
      query: appQuery(app, dialect),
      body: dialect.hasAccounts ? undefined : {},
    }),
  })
  const { reader } = queue
  let modelSet: string | undefined
  let busyUntil = 0

  return {
    listen(onPage) {
      queue.onPage = onPage
    },

    prepareTurn: ({ text, app, model, wallet }, prompts) => ({
      key: crypto.randomUUID(),
      body: JSON.stringify({
        message: text,
        app,
        model,
        userState: writeUserState(wallet, dialect),
        prompts,
      }),
    }),

    startTurn: ({ body }) =>
      queue.exclusively(async () => {
        const { message, model, userState, prompts, ...turn } = turnSchema.parse(JSON.parse(body))
        // Leaving the App out would ask for the default one.
        if (!turn.app.name) {
          throw new PlaygroundError('app-unknown', 'This backend finds an App only by its name.', {
            hint: 'Type its name in place of its id.',
          })
        }
        app = turn.app
        const target = { ...appQuery(app, dialect), client_id }
        const hasArrived = () =>
          reader.transcript.prompts
            .slice(prompts)
            .some((prompt) => prompt.trim() === message.trim())

        await (prompts > 0 ? queue.readState() : queue.exchange(stateRequest()))
        if (hasArrived()) return { events: [] }
        // The backend would answer 200 and drop the message.
        if (reader.isProcessing)
          throw notTaken(
            'The App is still busy with something else.',
            'Wait for it to finish, or stop it.',
          )
        if (model && model !== modelSet) {
          await http.text({
            method: 'POST',
            path: `${dialect.control}/model`,
            query: { rig: model, ...target },
          })
          modelSet = model
        }
        await queue.exchange({
          method: 'POST',
          path: `${dialect.chat}/chat`,
          query: { message, ...target, user_state: userState },
        })
        if (!hasArrived() && !reader.isProcessing)
          throw notTaken('The backend dropped the message.', 'Send it again.')
        return { events: [] }
      }),

    interrupt: () =>
      queue.exclusively(async () => {
        if (reader.isProcessing) reader.expectInterrupt()
        await queue.exchange({ method: 'POST', path: `${dialect.chat}/interrupt` })
      }),

    follow: (follower) =>
      follow(
        {
          ...{ http, queue, name, lock: options.lock, prefix: dialect.chat },
          isBusy: () => reader.isProcessing || Date.now() < busyUntil,
        },
        follower,
      ),

    async rename(title) {
      await http.text({ method: 'PATCH', path: conversation, body: { title } })
    },

    async delete() {
      // A bare 404 is how these backends say that they have no such session.
      await http.text({ method: 'DELETE', path: conversation, expects: 404 })
    },

    async simulate(batch) {
      const post = (path: string) =>
        http.json({ method: 'POST', path, body: simulationRequest(batch) }, simulationAnswerSchema)
      const [path = '', earlierPath] = dialect.simulate
      const answer = await post(path).catch((error) => {
        if (!earlierPath || !hasCode(error, 'no-route', 'unreachable')) throw error
        return post(earlierPath)
      })
      return { ...readSimulation(answer, batch), isFeePayable: true }
    },

    requestStaged: (staged) => toSteps(staged),

    async readStep(step) {
      if (isServiceFee(step)) return step
      await queue.refresh({ unlessWithinMs: pollMs })
      return reader.pendingList.current(step)
    },

    openAttempt: grantFreely,

    async report(outcome) {
      if (outcome.steps.some(({ request }) => isServiceFee(request))) return []
      // Each callback wakes the App, so it hears nothing while the batch is still going out.
      if (outcome.running && !hasEnded(outcome)) return 'later'
      return queue.exclusively(async () => {
        await queue.readState()
        const { pendingList } = reader
        const isOwed = ({ request }: RecordStep) => !pendingList.wasTold(request)
        // A signature works for whoever holds it, so it is kept back once its request has ended.
        const isLate = ({ request, progress }: RecordStep) =>
          progress.signature !== undefined && pendingList.current(request).state === 'expired'
        const isTellable = (step: RecordStep) =>
          isOwed(step) && !pendingList.holdsAnother(step.request) && !isLate(step)
        const told = outcome.steps.map((step) =>
          isOwed(step) && !isTellable(step) ? undefined : toldOf(outcome, step),
        )
        for (const callback of callbacksFor(outcome, isTellable)) {
          const query = { message: JSON.stringify(callback), ...appQuery(app, dialect) }
          await http.text({ method: 'POST', path: '/api/system', query })
          // How soon the App wakes is unknown, so the next seconds are watched closely.
          busyUntil = Date.now() + 10_000
        }
        const isUnheard = (step: RecordStep) =>
          isOwed(step) ? !isTellable(step) : step.progress.told === 'rejected'
        if (outcome.steps.some((step) => hasLanded(step) && isUnheard(step))) {
          throw notTaken(
            'The backend no longer has this request.',
            'Tell the App in the chat that it was carried out.',
          )
        }
        return told
      })
    },
  }
}
