import type { App } from '../engine/app.ts'
import { modelsOf } from '../engine/engine.ts'
import { Thread } from '../engine/thread.ts'
import type { Dialect } from './dialects.ts'
import { Transcript } from './transcript.ts'
import { userState, type Wallet } from './user-state.ts'

/** A model that was chosen for another App gives way to this one's default. */
const modelFor = (app: App, wanted: string | undefined) =>
  modelsOf(app).find((model) => model === wanted) ?? modelsOf(app)[0]

/** One conversation in the backend's memory. */
export class Session {
  readonly thread: Thread
  readonly transcript: Transcript
  readonly #dialect: Dialect
  app: App
  model: string | undefined
  wallet: Wallet = {}
  /** Whose list of conversations holds it. */
  owner: string | undefined
  rebuilds = 0

  constructor(id: string, app: App, dialect: Dialect) {
    this.thread = new Thread(id)
    this.transcript = new Transcript(this.thread, dialect)
    this.app = app
    this.model = modelFor(app, undefined)
    this.#dialect = dialect
  }

  get speaker() {
    const { app, model, wallet } = this
    return {
      app,
      model,
      wallet: wallet.address,
      walletChainId: wallet.chainId,
      tidy: true,
      unwatched: true,
    }
  }

  /** A change keeps the messages and loses the rest. Even the pending ids start again. */
  use(app: App, wanted = this.model) {
    const model = modelFor(app, wanted)
    if (app === this.app && model === this.model) return
    const { thread, transcript } = this
    thread.activeTurn?.interrupt()
    transcript.catchUp()
    transcript.inline.length = 0
    thread.staged = []
    thread.stagedCount = 0
    thread.batches.length = 0
    thread.signatureRequests.length = 0
    this.app = app
    this.model = model
    this.wallet = {}
    this.rebuilds += 1
  }

  /** Drains the queued events, so each reaches exactly one response. */
  snapshot(chainId: number) {
    const { thread, transcript } = this
    transcript.catchUp()
    return {
      messages: transcript.messages,
      system_events: transcript.inline.splice(0),
      title: thread.title ?? null,
      is_processing: thread.activeTurn !== undefined,
      user_state: userState(this.#dialect, this.wallet, thread, chainId),
    }
  }
}
