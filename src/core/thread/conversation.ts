import { createStore, type StoreApi } from 'zustand/vanilla'
import { hasCode, isUncertain, PlaygroundError, toPlaygroundError } from '../base/errors.ts'
import { backoffMs, sleep } from '../base/sleep.ts'
import type { Card } from './cards.ts'
import type { LogChunk } from './events.ts'
import { acceptLiveText, type LiveTexts, pruneLiveTexts } from './live-texts.ts'
import type { RequestStep } from './request.ts'
import type { BackendSession, Link, Page, PreparedTurn, TurnInput } from './session.ts'
import { StepPoller } from './step-poller.ts'
import { activeTurn, promptOf, type Thread } from './thread.ts'
import { ThreadLog } from './thread-log.ts'

const maxMessageLength = 32_000
const sendAttempts = 3
/** A backend that asks for a longer pause gets it from the user, who is told why. */
const longestSendPauseMs = 10_000

/** A message from its Send until the backend has stored it. */
export interface Outgoing {
  text: string
  turn: PreparedTurn
  /** How many turns the thread had before it. */
  after: number
  /** `unconfirmed`: the answer was lost, so the same text goes again as the same request. */
  state: 'sending' | 'accepted' | 'unconfirmed'
}

export interface ConversationState {
  thread: Thread
  liveTexts: LiveTexts
  cursor: string | undefined
  outgoing: Outgoing | undefined
  link: Link
}

export interface ConversationStorage {
  /** One write, so that a cursor is never ahead of its events. */
  append(chunks: LogChunk[], cursor: string | undefined): void
  saveOutgoing(outgoing: Outgoing | undefined): Promise<void>
}

interface Options {
  session: BackendSession
  storage?: ConversationStorage
  saved?: { chunks: LogChunk[]; cursor?: string | undefined; outgoing?: Outgoing | undefined }
}

function hasArrived(outgoing: Outgoing, thread: Thread): boolean {
  const prompts = [...thread.turns.values()].slice(outgoing.after).map(promptOf)
  return prompts.some((prompt) =>
    outgoing.state === 'accepted' ? prompt : prompt?.text.trim() === outgoing.text.trim(),
  )
}

/** One thread, live: its log, its live texts and its link to the backend. */
export class Conversation {
  readonly store: StoreApi<ConversationState>
  readonly session: BackendSession
  #log = new ThreadLog()
  #poller = new StepPoller()
  #storage: ConversationStorage | undefined

  constructor({ session, storage, saved }: Options) {
    this.session = session
    this.#storage = storage
    this.#log.apply(saved?.chunks ?? [])
    const outgoing = saved?.outgoing
    // The page can close between storing the message and forgetting its echo.
    const isStored = outgoing?.state === 'accepted' && hasArrived(outgoing, this.#log.thread)
    this.store = createStore<ConversationState>(() => ({
      thread: this.#log.thread,
      liveTexts: new Map(),
      cursor: saved?.cursor,
      outgoing: isStored ? undefined : outgoing,
      link: { state: 'idle' },
    }))
    session.listen?.((page) => this.append(page))
  }

  get state(): ConversationState {
    return this.store.getState()
  }

  get history(): readonly LogChunk[] {
    return this.#log.history
  }

  /** Takes events from the backend, or local ones such as a simulation, and stores them. */
  append({ events, cursor = this.state.cursor }: Page): void {
    const news = this.#log.apply([{ receivedAt: Date.now(), events }])
    this.#poller.note(events)
    // Stored first: a reload must never find the outgoing message gone and its turn not yet there.
    if (news.length > 0 || cursor !== this.state.cursor) this.#storage?.append(news, cursor)
    this.#publish(cursor)
  }

  /** Takes events that are stored already, such as those of another tab. */
  absorb(chunks: LogChunk[]): void {
    for (const { events } of this.#log.apply(chunks)) this.#poller.note(events)
    this.#publish(this.state.cursor)
  }

  /** Resolves once the backend has accepted the turn. */
  async send(input: TurnInput): Promise<void> {
    const { outgoing, thread } = this.state
    if (outgoing?.state === 'sending') {
      throw new PlaygroundError('conflict', 'The last message is still on its way.', {
        hint: 'Wait for it, then send this one.',
      })
    }
    if (input.text.length > maxMessageLength) {
      throw new PlaygroundError('bad-input', 'The message is too long.', {
        hint: `Shorten it to ${maxMessageLength.toLocaleString('en')} characters.`,
      })
    }
    const isRepeat = outgoing?.state === 'unconfirmed' && outgoing.text === input.text
    const prompts = [...thread.turns.values()].filter(promptOf).length
    const fresh = { text: input.text, after: thread.turns.size }
    const next = isRepeat ? outgoing : { ...fresh, turn: this.session.prepareTurn(input, prompts) }
    await this.#deliver({ ...next, state: 'sending' }, isRepeat)
    this.append({ events: [{ type: 'wallet', prompt: prompts, wallet: input.wallet }] })
  }

  /** Finishes a send that a reload cut short. */
  async resume(): Promise<void> {
    const { outgoing } = this.state
    if (outgoing?.state === 'sending') await this.#deliver(outgoing, true)
  }

  /** Makes a request of a staged card's calls, exactly as it shows them, where the protocol allows. */
  requestStaged({ steps, stageIds, turnId }: Card): RequestStep[] {
    const staged = steps.flatMap(({ label, payload }, index) =>
      payload ? { id: stageIds[index] ?? '', label, payload } : [],
    )
    const request = (staged.length === steps.length && this.session.requestStaged?.(staged)) || []
    this.append({ events: request.map((step) => ({ type: 'step', step: { ...step, turnId } })) })
    return request
  }

  async stop(): Promise<void> {
    const turn = activeTurn(this.state.thread)
    if (!turn) return
    await this.session.interrupt(turn.id).catch((error) => {
      if (!hasCode(error, 'conflict')) throw error
    })
  }

  /** Keeps the thread up to date until the signal aborts, or until `link` says why it cannot. */
  async follow(until: AbortSignal, streams = () => true): Promise<void> {
    const ended = new AbortController()
    const signal = AbortSignal.any([until, ended.signal])
    const setLink = (link: Link) => !until.aborted && this.store.setState({ link })
    try {
      const following = this.session.follow({
        signal,
        streams,
        cursor: () => this.state.cursor,
        onPage: (page) => this.append(page),
        onLiveText: (liveText) =>
          this.store.setState(({ liveTexts, thread }) => ({
            liveTexts: acceptLiveText(liveTexts, liveText, thread),
          })),
        onLink: setLink,
      })
      // Started second, once the session has said whether another tab does the reading.
      void this.#pollSteps(signal)
      await following
    } catch (error) {
      setLink({ state: 'ended', error: toPlaygroundError(error) })
    } finally {
      ended.abort()
    }
  }

  #publish(cursor: string | undefined): void {
    const { thread } = this.#log
    const { thread: before, liveTexts, outgoing } = this.state
    this.store.setState({ thread, cursor, liveTexts: pruneLiveTexts(liveTexts, thread) })
    if (outgoing && thread !== before && hasArrived(outgoing, thread))
      void this.#setOutgoing(undefined)
  }

  async #deliver(outgoing: Outgoing, mayHaveStarted: boolean): Promise<void> {
    await this.#setOutgoing(outgoing).catch((error) => {
      // Left as `sending`, it would hold up every later message.
      const unconfirmed: Outgoing = { ...outgoing, state: 'unconfirmed' }
      this.store.setState({ outgoing: mayHaveStarted ? unconfirmed : undefined })
      throw error
    })
    const isCurrent = () => this.state.outgoing?.turn.key === outgoing.turn.key
    let uncertain = mayHaveStarted
    for (let attempt = 1; ; attempt++) {
      try {
        const page = await this.session.startTurn(outgoing.turn, this.state.cursor)
        this.append(page)
        const accepted: Outgoing = { ...outgoing, state: 'accepted' }
        if (isCurrent())
          void this.#setOutgoing(hasArrived(accepted, this.state.thread) ? undefined : accepted)
        return
      } catch (error) {
        uncertain ||= isUncertain(error)
        const pause = Math.max(toPlaygroundError(error).retryAfterMs ?? 0, backoffMs(attempt))
        const retries = isUncertain(error) && attempt < sendAttempts && pause <= longestSendPauseMs
        if (retries) await sleep(pause)
        // The stream has shown the message meanwhile, so only the answer was lost.
        if (!isCurrent()) return
        if (retries) continue
        await this.#setOutgoing(uncertain ? { ...outgoing, state: 'unconfirmed' } : undefined)
        throw error
      }
    }
  }

  async #setOutgoing(outgoing: Outgoing | undefined): Promise<void> {
    this.store.setState({ outgoing })
    await this.#storage?.saveOutgoing(outgoing)
  }

  #pollSteps(signal: AbortSignal): Promise<void> {
    const steps = () => (this.state.link.state === 'shared' ? [] : this.state.thread.steps.values())
    const refresh = async (step: RequestStep) => {
      const current = await this.session.readStep(step)
      const before = this.state.thread.steps
      this.append({ events: [{ type: 'step', step: current, direct: true }] })
      return this.state.thread.steps !== before
    }
    return this.#poller.run({ steps, refresh }, signal)
  }
}
