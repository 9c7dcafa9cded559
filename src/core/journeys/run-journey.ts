import type { AppTarget } from '../backend/apps.ts'
import type { Backend, Identity, WalletState } from '../backend/backend.ts'
import { hasCode, messageOf, PlaygroundError, toPlaygroundError } from '../errors.ts'
import { formatDuration } from '../format.ts'
import { sleep } from '../sleep.ts'
import { awaitTurn } from '../thread/await-turn.ts'
import { Conversation } from '../thread/conversation.ts'
import type { LogChunk } from '../thread/events.ts'
import { activeTurn, emptyThread, toolTitle } from '../thread/thread.ts'
import { type Card, cardsOf, isOpen } from '../transactions/cards.ts'
import { answerRequests, isMadeUp } from './answer-requests.ts'
import type { Evidence, Judgement } from './checks/check.ts'
import { defaultTimeoutSeconds, type PlannedCheck, planChecks } from './checks/plan-checks.ts'
import { type Mark, markOf, problemsOf, since } from './evidence.ts'
import type { JourneyChain } from './journey-chain.ts'
import type { Callback, Journey, JourneyTurn } from './journey-schema.ts'
import { JourneyWallet } from './journey-wallet.ts'
import { type CheckResult, type JourneyRun, type TurnRecord, verdictOf } from './run.ts'

/** How long the App may take to start on a wallet's outcome. It may never start on a made-up one. */
const wakeMs = { real: 90_000, madeUp: 15_000 }

export interface RunOptions {
  backend: Backend
  /** A guest, reused between runs. It is asked again, with the refused token, when that has ended. */
  signIn(refusedToken?: string): Promise<Identity>
  app: AppTarget
  model?: string | undefined
  /** Where transactions really run. A fork serves one run. */
  chain?: JourneyChain | undefined
  /** A made-up callback has real effects on a hosted backend. */
  allowMadeUpCallbacks?: boolean | undefined
  signal: AbortSignal
  onProgress?(run: JourneyRun): void
}

class Run {
  #journey: Journey
  #options: RunOptions
  #plan: PlannedCheck[]
  #judged = new Map<string, Judgement>()
  #turns: TurnRecord[] = []
  #log: LogChunk[] = []
  #startedAt = Date.now()
  #token = ''
  #chainId: number | undefined
  #leaving = new AbortController()
  #conversation: Conversation
  #wallet: JourneyWallet

  constructor(journey: Journey, options: RunOptions) {
    const { backend, app, chain } = options
    const sessionId = crypto.randomUUID()
    this.#journey = journey
    this.#options = options
    this.#plan = planChecks(journey)
    this.#conversation = new Conversation({
      session: backend.session(sessionId, { token: () => this.#token }, app),
      storage: { append: (chunks) => this.#log.push(...chunks), saveOutgoing: async () => {} },
    })
    const origin = {
      backendUrl: backend.url,
      protocol: backend.protocol,
      sessionId,
      threadId: '',
      ownerId: '',
    }
    this.#wallet = new JourneyWallet(this.#conversation, origin, chain)
    this.#conversation.store.subscribe(
      ({ thread }, before) => thread !== before.thread && this.#progress(),
    )
  }

  async carryOut(): Promise<JourneyRun> {
    let result: JourneyRun
    try {
      await this.#prepare()
      await this.#play()
      result = this.#snapshot(true)
    } catch (caught) {
      const stopped = new PlaygroundError('refused', 'The run was stopped.', {
        hint: 'Nothing was judged.',
      })
      const { message, hint, detail } = this.#options.signal.aborted
        ? stopped
        : toPlaygroundError(caught)
      result = { ...this.#snapshot(true), verdict: 'error', error: { message, hint, detail } }
    }
    this.#leaving.abort()
    await this.#cleanUp()
    return result
  }

  async #prepare(): Promise<void> {
    const { chain, allowMadeUpCallbacks, signIn, signal } = this.#options
    const { turns, wallet_seed: seed } = this.#journey
    signal.throwIfAborted()
    if (
      !allowMadeUpCallbacks &&
      turns.some(({ callback_after: callback }) => callback && isMadeUp(callback, chain))
    ) {
      throw new PlaygroundError(
        'unsupported',
        'This journey tells the App of a wallet outcome that is made up.',
        {
          hint: 'The App may act on it for real, so allow made-up callbacks if that is what you want.',
        },
      )
    }
    this.#progress()
    this.#chainId = await chain?.id()
    if (chain?.kind === 'fork' && seed?.address) await chain.fund(seed.address, seed.x_tokens ?? [])
    this.#token = (await signIn()).token
  }

  async #play(): Promise<void> {
    let mark = markOf(emptyThread)
    for (const [index, turn] of this.#journey.turns.entries()) {
      const number = index + 1
      const record = await this.#takeTurn(turn, number)
      const evidence = this.#evidence(mark)
      this.#turns.push({ ...record, tools: evidence.tools.map(toolTitle) })
      if (this.#hasFailed()) return
      await this.#judge(number, evidence)
      if (this.#hasFailed()) return
      // What the App does after a callback counts towards the next turn.
      mark = markOf(evidence.thread)
      if (turn.callback_after) await this.#callBack(turn, turn.callback_after, number)
      if (this.#hasFailed()) return
    }
    const wantsChain = this.#journey.x_checks?.some(
      ({ type }) => type === 'balance_delta' || type === 'event_log',
    )
    if (wantsChain || this.#options.chain?.kind === 'fork') {
      for (const card of this.#cards())
        if (isOpen(card) && this.#canRun(card)) await this.#wallet.rehearse(card)
    }
    await this.#judge(undefined, this.#evidence(markOf(emptyThread)))
  }

  async #takeTurn({ prompt, timeout_seconds }: JourneyTurn, number: number) {
    const { app, model, signIn } = this.#options
    const conversation = this.#conversation
    const after = conversation.state.thread.turns.size
    const startedAt = Date.now()
    const send = () => conversation.send({ text: prompt, app, model, wallet: this.#seedWallet() })
    await send().catch(async (error) => {
      if (number > 1 || !hasCode(error, 'signed-out')) throw error
      this.#token = (await signIn(this.#token)).token
      await send()
    })
    if (number === 1) void conversation.follow(this.#leaving.signal)

    const ending = await this.#awaitEnd(after, timeout_seconds)
    const holds = ending === 'answered' || ending === 'wallet' || ending === 'unanswered'
    const took = formatDuration(Date.now() - startedAt)
    this.#settle(`${number}.finish`, {
      holds,
      observed: holds
        ? `It took ${took}`
        : `It ${ending ? `ended as ${ending}` : 'was still running'} after ${took}`,
    })
    const turn = [...conversation.state.thread.turns.values()][after]
    const said = turn?.entries.flatMap((entry) =>
      entry.type === 'message' && entry.sender !== 'user' ? entry.text : [],
    )
    return { prompt, turnId: turn?.id, answer: said?.join('\n\n') ?? '' }
  }

  /** Resolves to nothing when the time runs out on a turn that the backend is still working on. */
  async #awaitEnd(after: number, seconds = defaultTimeoutSeconds) {
    const timeout = AbortSignal.timeout(Math.min(seconds * 1000, 2 ** 31 - 1))
    try {
      return (
        await awaitTurn(this.#conversation, AbortSignal.any([this.#options.signal, timeout]), {
          after,
        })
      ).ending
    } catch (error) {
      const { link } = this.#conversation.state
      if (!timeout.aborted) throw error
      // A backend that cannot be reached says nothing about the App.
      if (link.state === 'reconnecting') throw link.error
      return undefined
    }
  }

  async #callBack(
    { timeout_seconds }: JourneyTurn,
    callback: Callback,
    number: number,
  ): Promise<void> {
    const { chain, signal } = this.#options
    const conversation = this.#conversation
    const { thread } = conversation.state
    const waiting = activeTurn(thread)
    const answer = await answerRequests(callback, {
      conversation,
      chain,
      wallet: this.#wallet,
      canRun: (card) => this.#canRun(card),
    })
    if (this.#cards().some(({ outcome }) => outcome && outcome.notice !== 'sent' && answer.holds)) {
      throw new PlaygroundError('refused', "The backend did not take the wallet's answer.", {
        hint: 'It may need an account token.',
      })
    }
    if (answer.holds) {
      const hasWoken = ({ turns } = conversation.state.thread) =>
        turns.size > thread.turns.size || (waiting && turns.get(waiting.id)?.state !== 'waiting')
      const deadline = Date.now() + wakeMs[isMadeUp(callback, chain) ? 'madeUp' : 'real']
      while (!hasWoken() && Date.now() < deadline && !signal.aborted) await sleep(25)
      signal.throwIfAborted()
      const ending = hasWoken()
        ? await this.#awaitEnd(conversation.state.thread.turns.size - 1, timeout_seconds)
        : 'unanswered'
      if (!ending || ending === 'failed')
        Object.assign(answer, {
          holds: false,
          observed: `${answer.observed}, and the App's follow-up did not finish`,
        })
    }
    this.#settle(`${number}.callback`, answer)
  }

  async #judge(turn: number | undefined, evidence: Evidence): Promise<void> {
    for (const { id, judge } of this.#plan.filter((check) => check.turn === turn)) {
      if (!judge) continue
      const judgement = await (async () => judge(evidence))().catch((error) => ({
        holds: undefined,
        observed: messageOf(error),
      }))
      this.#settle(id, judgement)
    }
  }

  #evidence(mark: Mark): Evidence {
    const { chain } = this.#options
    const cards = this.#cards()
    const unrunnable = cards.some(
      (card) =>
        card.steps.some(({ payload }) => (payload?.kind ?? 'call') === 'call') &&
        isOpen(card) &&
        !this.#canRun(card),
    )
    const elsewhere = cards.find(
      ({ chainId }) => chainId !== undefined && chainId !== this.#chainId,
    )
    let onChain: Evidence['onChain'] = { whyNot: 'It needs the sandbox, or a fork of the chain' }
    if (chain && elsewhere)
      onChain = {
        whyNot: `The App used chain ${elsewhere.chainId}, and the ${chain.kind} is chain ${this.#chainId}`,
      }
    else if (chain && unrunnable)
      onChain = { whyNot: "The staged transactions' exact bytes are not known" }
    else if (chain) onChain = { chain, executions: this.#wallet.executions }
    return {
      ...since(mark, this.#conversation.state.thread, cards),
      account: this.#journey.wallet_seed?.address,
      onChain,
    }
  }

  /** Leaves nothing for anyone to sign. Each request is rejected once, whatever comes of that. */
  async #cleanUp(): Promise<void> {
    const pending = this.#cards().filter((card) => isOpen(card) && card.request.length > 0)
    const isRunning = activeTurn(this.#conversation.state.thread)?.state === 'running'
    if (isRunning) await this.#conversation.stop().catch(() => undefined)
    for (const card of pending) await this.#wallet.reject(card).catch(() => undefined)
  }

  #seedWallet(): WalletState | undefined {
    const { address, chain_id, is_connected = true } = this.#journey.wallet_seed ?? {}
    return address && is_connected
      ? { address, chainId: chain_id ?? this.#chainId ?? 1 }
      : undefined
  }

  #cards(): Card[] {
    return cardsOf(this.#conversation.state.thread, this.#journey.wallet_seed?.address)
  }

  #canRun({ batch }: Card): boolean {
    return batch !== undefined && batch.chainId === this.#chainId
  }

  #hasFailed(): boolean {
    return this.#plan.some(
      ({ id, severity }) => severity === 'required' && this.#judged.get(id)?.holds === false,
    )
  }

  #settle(id: string, judgement: Judgement): void {
    this.#judged.set(id, judgement)
    this.#progress()
  }

  #progress(): void {
    if (!this.#leaving.signal.aborted) this.#options.onProgress?.(this.#snapshot(false))
  }

  #snapshot(isOver: boolean): JourneyRun {
    const { backend, app, model } = this.#options
    const { thread } = this.#conversation.state
    const cards = this.#cards()
    const checks = this.#plan.map(({ judge: _, ...check }): CheckResult => {
      const { holds, observed } = this.#judged.get(check.id) ?? {}
      if (observed === undefined) {
        return isOver
          ? { ...check, status: 'not-evaluated', observed: 'The run ended before it' }
          : { ...check, status: 'pending', observed: '' }
      }
      const broken = check.severity === 'required' ? 'failed' : 'warning'
      return {
        ...check,
        observed,
        status: holds === undefined ? 'not-evaluated' : holds ? 'passed' : broken,
      }
    })
    return {
      story: this.#journey.user_story,
      app: app.name ?? app.id ?? '',
      model,
      protocol: backend.protocol,
      startedAt: this.#startedAt,
      durationMs: Date.now() - this.#startedAt,
      verdict: isOver ? verdictOf(checks) : 'running',
      checks,
      turns: [...this.#turns],
      problems: [...problemsOf(thread, cards), ...this.#wallet.failures],
      toolCalls: since(markOf(emptyThread), thread, cards).tools.length,
      log: [...this.#log],
    }
  }
}

/** Runs a journey as a guest, in a thread of its own. It never rejects: an error is a verdict. */
export function runJourney(journey: Journey, options: RunOptions): Promise<JourneyRun> {
  return new Run(journey, options).carryOut()
}
