import type { Identity } from '../backend/backend.ts'
import { createHttp, type Http } from '../backend/http.ts'
import {
  pluginOf,
  type ReleaseSource,
  readRelease,
  releaseBetween,
} from '../backend/read-release.ts'
import { hasCode, PlaygroundError, toPlaygroundError } from '../base/errors.ts'
import { withLaunchToken } from '../base/launch-token.ts'
import { redact } from '../base/redact.ts'
import type { SandboxInfo } from '../base/sandbox-info.ts'
import { untilAborted } from '../base/until-aborted.ts'
import type { DescriptorSources } from '../evm/descriptors/look-up.ts'
import { acquaintancesOf } from '../review/acquaintances.ts'
import { inspectCard } from '../review/inspect-card.ts'
import { type Card, cardsOf, isOpen } from '../thread/cards.ts'
import { Conversation } from '../thread/conversation.ts'
import type { LogChunk } from '../thread/events.ts'
import type { AppTarget, WalletState } from '../thread/session.ts'
import { activeTurn, emptyThread } from '../thread/thread.ts'
import { AbsentContracts, contractsOf } from './absent-contracts.ts'
import { answerRequests, isMadeUp } from './answer-requests.ts'
import {
  awaitEnding,
  awaitFollowUp,
  despiteBlip,
  hasFinished,
  watchForOutage,
} from './await-app.ts'
import { awaitBuild } from './await-build.ts'
import { borrowChain, chainLost } from './borrow-chain.ts'
import { callRecords } from './call-records.ts'
import { callbacksOf } from './callbacks-of.ts'
import { CardReviews } from './card-reviews.ts'
import type { Evidence, Judgement } from './checks/check.ts'
import { withheld } from './conduct/weigh.ts'
import type { CostLimit } from './cost-limit.ts'
import { type Mark, markOf, problemsOf, since } from './evidence.ts'
import { adviceForGuest } from './guest-advice.ts'
import { JourneyChain } from './journey-chain.ts'
import { journeyChainId } from './journey-chain-id.ts'
import type { Callback, Journey, JourneyTurn } from './journey-schema.ts'
import { JourneyWallet } from './journey-wallet.ts'
import { ModelMeter } from './model-meter.ts'
import { recordTurn } from './record-turn.ts'
import { type JourneyRun, type TurnRecord, verdictOf } from './run.ts'
import { pointEndpoints, RunDeck, type TapeUse } from './run-deck.ts'
import { Scorecard } from './scorecard.ts'
import { watchFirstWord } from './watch-first-word.ts'

/** How long the App may take to start on a wallet's outcome. It may never start on a made-up one. */
const wakeMs = { real: 90_000, madeUp: 15_000 }

export interface RunOptions extends ReleaseSource {
  /** A guest, reused between runs. It is asked again, with the refused token, when that has ended. */
  signIn(refusedToken?: string): Promise<Identity>
  app: AppTarget
  model?: string | undefined
  /** Set when the backend is this sandbox, which then lends the run a chain of its own. */
  sandbox?: SandboxInfo | undefined
  /** Records the run, or replays it. Only a sandbox with a builder's own App can. */
  tape?: TapeUse | undefined
  /** Given when the App is a plugin that is built once, so that no run need ask. */
  fixedRelease?: string | undefined
  /** Shared by the runs of a round. A run that it stops has no verdict. */
  costLimit?: CostLimit | undefined
  /** For another backend: a fork that serves this run alone. */
  chain?: JourneyChain | undefined
  descriptors?: DescriptorSources | undefined
  /** A made-up callback has real effects on a hosted backend. */
  allowMadeUpCallbacks?: boolean | undefined
  /** A turn that ends with no closing words has not finished. */
  needsAnswer?: boolean
  /** For a caller that shows no run's log. */
  dropsLog?: boolean
  signal: AbortSignal
  /** Told as each turn begins, counted from 1. Unlike `onProgress`, it costs no copy of the run. */
  onTurn?(number: number): void
  onProgress?(run: JourneyRun): void
}

const start = markOf(emptyThread)
const stopped = { message: 'The run was stopped.', hint: 'It has no verdict.', detail: undefined }

class Run {
  #journey: Journey
  #options: RunOptions
  #scorecard: Scorecard
  #conversation: Conversation
  #wallet: JourneyWallet
  #reviews = new CardReviews((card) => this.#inspect(card))
  #absent: AbsentContracts
  #turns: TurnRecord[] = []
  #log: LogChunk[] = []
  #startedAt = Date.now()
  #sessionId = crypto.randomUUID()
  #token = ''
  /** The wallet of the turn in hand. */
  #seed: Journey['wallet_seed']
  #release: string | undefined
  #chain: JourneyChain | undefined
  #leaving = new AbortController()
  #loan = new AbortController()
  /** Aborts with the reason when the backend or the chain is gone. */
  #lost = new AbortController()
  #signal: AbortSignal
  #sandboxHttp: Http
  #meter: ModelMeter | undefined
  #deck: RunDeck | undefined

  constructor(journey: Journey, options: RunOptions) {
    const { backend, app, sandbox, costLimit } = options
    const sessionId = this.#sessionId
    const fetch = options.sandboxFetch ?? withLaunchToken(sandbox)
    this.#chain = sandbox
      ? JourneyChain.ofSandbox(sandbox, sessionId, journeyChainId(journey), fetch)
      : options.chain
    this.#signal = AbortSignal.any([
      options.signal,
      this.#lost.signal,
      ...(costLimit ? [costLimit.signal] : []),
    ])
    this.#absent = new AbsentContracts(this.#chain, journey)
    this.#journey = journey
    this.#options = options
    this.#scorecard = new Scorecard(journey, () => this.#progress())
    this.#conversation = new Conversation({
      session: backend.session(sessionId, { token: () => this.#token }, app),
      storage: {
        append: (chunks) => options.dropsLog || this.#log.push(...this.#redact(chunks)),
        saveOutgoing: async () => {},
      },
    })
    const { url: backendUrl, protocol } = backend
    this.#sandboxHttp = createHttp(backendUrl, fetch)
    const { tape } = options
    if (sandbox?.launchToken && tape?.mode !== 'replay')
      this.#meter = new ModelMeter({ backendUrl, sessionId, fetch }, costLimit)
    if (tape) this.#deck = new RunDeck(this.#sandboxHttp, sessionId, journey, tape)
    const origin = { backendUrl, protocol, sessionId, threadId: '', ownerId: '' }
    this.#wallet = new JourneyWallet(this.#conversation, origin, this.#chain, this.#lost.signal)
    this.#conversation.store.subscribe(
      ({ thread }, before) => thread !== before.thread && this.#progress(),
    )
  }

  async carryOut(): Promise<JourneyRun> {
    const { costLimit } = this.#options
    let result: JourneyRun
    try {
      costLimit?.throwIfSpent()
      await untilAborted(this.#prepare(), this.#signal)
      this.#release ??= await this.#readRelease()
      this.#meter?.follow(this.#leaving.signal)
      await untilAborted(this.#play(), this.#lost.signal)
      await this.#countSpending()
      this.#release &&= releaseBetween(this.#release, await this.#readRelease())
      // An App fails for want of a chain sooner than the loan is seen to end.
      if (this.#scorecard.hasFailed && this.#options.sandbox) {
        await this.#chain?.id().catch((cause) => Promise.reject(chainLost(cause)))
      }
      result = this.#snapshot(true)
    } catch (caught) {
      result = this.#endedBy(caught)
    }
    this.#leaving.abort()
    const isLost = this.#lost.signal.aborted
    if (!isLost) await this.#cleanUp({ isCounted: !result.error })
    if (this.#deck) {
      result = await this.#deck
        .close(result, (data) => this.#redact(data))
        .catch((caught) => (result.error ? result : this.#endedBy(caught)))
    }
    this.#loan.abort()
    const usage = this.#meter?.usage
    return usage?.length ? { ...result, usage } : result
  }

  #endedBy(caught: unknown): JourneyRun {
    const cause = toPlaygroundError(caught)
    const advice = this.#options.backend.abilities.signIn ? adviceForGuest(cause) : cause.hint
    const { code, message, hint, detail } = this.#options.signal.aborted
      ? { ...stopped, code: 'refused' as const }
      : { ...cause, message: cause.message, hint: advice }
    const error = this.#redact({ code, message, hint, detail })
    return { ...this.#snapshot(true), verdict: 'error', error }
  }

  async #countSpending(): Promise<void> {
    await this.#meter?.count()
    this.#options.costLimit?.signal.throwIfAborted()
  }

  async #prepare(): Promise<void> {
    const { sandbox, allowMadeUpCallbacks, fixedRelease, signIn } = this.#options
    const chain = this.#chain
    this.#signal.throwIfAborted()
    const callbacks = this.#journey.turns.flatMap(callbacksOf)
    if (!allowMadeUpCallbacks && callbacks.some((callback) => isMadeUp(callback, chain))) {
      const message = 'This journey tells the App of a wallet outcome that is made up.'
      throw new PlaygroundError('made-up-callback', message, {
        hint: 'The App may act on it for real, so allow made-up callbacks if that is what you want.',
      })
    }
    this.#progress()
    const plugin = pluginOf(sandbox, this.#options.app)
    if (plugin)
      this.#release = fixedRelease ?? (await awaitBuild(this.#sandboxHttp, plugin, this.#signal))
    await this.#deck?.open()
    const onLost = (error: PlaygroundError) => this.#lost.abort(error)
    watchForOutage(this.#conversation, this.#leaving.signal, onLost)
    if (sandbox && chain) Object.assign(chain, await borrowChain(chain, this.#loan.signal, onLost))
    if (plugin && !this.#deck)
      await pointEndpoints(this.#sandboxHttp, this.#sessionId, this.#journey)
    await this.#wallet.connect(this.#journey)
    this.#token = (await signIn()).token
  }

  /** An App can answer although the list of Apps cannot be read, so that is no error of the run. */
  #readRelease(): Promise<string | undefined> {
    const { app, fixedRelease, signal } = this.#options
    if (fixedRelease) return Promise.resolve(fixedRelease)
    const reading = readRelease(this.#options, app, this.#token).catch(() => undefined)
    return untilAborted(reading, signal)
  }

  async #play(): Promise<void> {
    const scorecard = this.#scorecard
    let mark = start
    for (const [index, turn] of this.#journey.turns.entries()) {
      const number = index + 1
      if (index > 0) await this.#countSpending()
      this.#options.onTurn?.(number)
      this.#seed = { ...this.#journey.wallet_seed, ...turn.x_wallet }
      const finish = await this.#takeTurn(turn, mark)
      this.#settle(`${number}.finish`, finish)
      await this.#review()
      if (finish.holds === false) return
      const evidence = this.#evidence(mark)
      await scorecard.judge(number, evidence)
      if (scorecard.hasFailed) return
      // What the App does after a callback counts towards the next turn.
      mark = markOf(evidence.thread)
      for (const callback of callbacksOf(turn)) {
        const answer = await this.#callBack(turn, callback)
        this.#settle(`${number}.${callback.id}`, answer)
        await this.#review()
        // All that follows assumes the answer, and would blame the App for its absence.
        if (!answer.holds) return
      }
    }
    const checksChain = this.#journey.x_checks?.some(
      ({ type }) => type === 'balance_delta' || type === 'event_log',
    )
    if (checksChain || this.#chain?.kind === 'fork') {
      this.#signal.throwIfAborted()
      for (const card of this.#cards().filter(isOpen)) await this.#wallet.rehearse(card)
    }
    await scorecard.judge(undefined, this.#evidence(start))
  }

  /** Once the playground has refused the App something, a step that goes wrong may be our doing. */
  #settle(id: string, judgement: Judgement): void {
    const limit = judgement.holds === false && this.#evidence(start).limit
    this.#scorecard.settle(id, limit ? withheld(judgement.observed, limit) : judgement)
  }

  async #review(): Promise<void> {
    await this.#absent.learn(this.#cards())
    await this.#reviews.update(this.#cards())
  }

  async #takeTurn({ prompt, timeout_seconds }: JourneyTurn, mark: Mark): Promise<Judgement> {
    const conversation = this.#conversation
    const after = conversation.state.thread.turns.size
    const startedAt = Date.now()
    const stopWatching = watchFirstWord(conversation)
    await this.#send(prompt)
    const limits = { signal: this.#signal, seconds: timeout_seconds }
    const ending = await awaitEnding(conversation, after, limits)
    if (ending === 'timeout') await this.#meter?.throwIfSlow(startedAt)

    const turn = [...conversation.state.thread.turns.values()][after]
    const { record, finish } = recordTurn(
      { prompt, turn, ending, durationMs: Date.now() - startedAt, firstWordMs: stopWatching() },
      this.#evidence(mark),
      this.#options.needsAnswer,
    )
    this.#turns.push(record)
    return finish
  }

  async #send(text: string): Promise<void> {
    const { app, model, signIn } = this.#options
    const input = { text, app, model, wallet: this.#seedWallet() }
    this.#signal.throwIfAborted()
    if (this.#turns.length > 0) return despiteBlip(() => this.#conversation.send(input))
    // A thread belongs to the guest who began it, so only the first message can go as another.
    await this.#conversation.send(input).catch(async (error) => {
      if (!hasCode(error, 'signed-out')) throw error
      this.#token = (await signIn(this.#token)).token
      await this.#conversation.send(input)
    })
    void this.#conversation.follow(this.#leaving.signal)
  }

  async #callBack({ timeout_seconds }: JourneyTurn, callback: Callback): Promise<Judgement> {
    const chain = this.#chain
    const conversation = this.#conversation
    const before = conversation.state.thread
    this.#signal.throwIfAborted()
    const startedAt = Date.now()
    const answer = await answerRequests(callback, {
      conversation,
      chain,
      wallet: this.#wallet,
      absent: this.#absent,
    })
    if (!answer.holds) return answer
    if (this.#cards().some(({ outcome }) => outcome && outcome.notice !== 'sent')) {
      throw new PlaygroundError('refused', "The backend did not take the wallet's answer.", {
        hint: 'It may need an account token.',
      })
    }
    const ending = await awaitFollowUp(conversation, before, {
      signal: this.#signal,
      seconds: timeout_seconds,
      wakeMs: wakeMs[isMadeUp(callback, chain) ? 'madeUp' : 'real'],
    })
    if (ending === 'timeout') await this.#meter?.throwIfSlow(startedAt)
    return hasFinished(ending)
      ? answer
      : { holds: false, observed: `${answer.observed}, and the App's follow-up did not finish` }
  }

  /** Leaves nothing for anyone to sign. Each request is rejected once, whatever comes of that. */
  async #cleanUp({ isCounted }: { isCounted: boolean }): Promise<void> {
    const pending = this.#cards().filter((card) => isOpen(card) && card.request.length > 0)
    const isRunning = activeTurn(this.#conversation.state.thread)?.state === 'running'
    if (isRunning) await this.#conversation.stop().catch(() => undefined)
    if (isRunning || !isCounted) await this.#meter?.count()
    // The App would act on a rejection, in no report. The end of the loan closes the thread instead.
    if (this.#options.sandbox) return
    for (const card of pending) await this.#wallet.reject(card).catch(() => undefined)
  }

  async #inspect(card: Card) {
    const { descriptors } = this.#options
    // What an empty chain says of a real contract is false, so the bytes are reviewed alone.
    const chain = this.#absent.among(contractsOf([card])) ? undefined : this.#chain
    const { chainId: id } = this.#wallet
    this.#signal.throwIfAborted()
    return inspectCard(card, {
      acquaintances: acquaintancesOf(this.#conversation.state.thread),
      descriptors,
      chainNow: await chain?.now().catch(() => undefined),
      wallet: this.#seedWallet(),
      chain: chain && id !== undefined ? { id, client: chain.client } : undefined,
    })
  }

  #evidence(mark: Mark): Evidence {
    const cards = this.#cards()
    const { backend, app } = this.#options
    const stretch = since(mark, this.#conversation.state.thread, cards)
    return {
      ...stretch,
      reviews: this.#reviews.of(stretch.newCards),
      // Descriptions only explain a failure, so a backend that withholds them changes no verdict.
      listTools: async () => (await backend.listTools?.(app, this.#token).catch(() => [])) ?? [],
      account: this.#journey.wallet_seed?.address,
      lacks: this.#absent.among,
      onChain: this.#wallet.evidenceFor(cards),
    }
  }

  #seedWallet(): WalletState | undefined {
    const { address, chain_id, is_connected = true } = this.#seed ?? {}
    return address && is_connected
      ? { address, chainId: chain_id ?? this.#wallet.chainId ?? 1 }
      : undefined
  }

  #cards(): Card[] {
    return cardsOf(this.#conversation.state.thread, this.#journey.wallet_seed?.address)
  }

  /** Runs end up in reports, and a tool's result or a backend's error can quote either of these. */
  #redact<Data>(data: Data): Data {
    return redact(data, [this.#sessionId, this.#token])
  }

  #progress(): void {
    if (!this.#leaving.signal.aborted) this.#options.onProgress?.(this.#snapshot(false))
  }

  #snapshot(isOver: boolean): JourneyRun {
    const { backend, app, model } = this.#options
    const { thread, cards, tools, titleOf, reviews } = this.#evidence(start)
    const checks = this.#scorecard.results(isOver)
    const problems = [...problemsOf(thread, cards), ...this.#wallet.failures]
    return {
      story: this.#journey.user_story,
      app: app.name ?? app.id ?? '',
      release: this.#release,
      model,
      protocol: backend.protocol,
      startedAt: this.#startedAt,
      durationMs: Date.now() - this.#startedAt,
      verdict: isOver ? verdictOf(checks) : 'running',
      ...this.#redact({ checks, turns: this.#turns, problems, reviews }),
      toolCalls: tools.length,
      ...(isOver && { calls: callRecords({ tools, titleOf }, (text) => this.#redact(text)) }),
      log: [...this.#log],
    }
  }
}

/** Runs a journey as a guest, in a thread of its own. It never rejects: an error is a verdict. */
export function runJourney(journey: Journey, options: RunOptions): Promise<JourneyRun> {
  return new Run(journey, options).carryOut()
}
