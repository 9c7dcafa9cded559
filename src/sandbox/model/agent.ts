import { messageOf } from '#core/base/errors.ts'
import { stringifyJson } from '#core/base/json.ts'
import { fitForProvider } from '#core/manifests/provider-schema.ts'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import { modelFailure, resumeNotice, resumePrompt } from '#core/thread/model-failure.ts'
import type { BatchRequest } from '../engine/batch-request.ts'
import type { Host } from '../engine/host.ts'
import type { SignatureRequest } from '../engine/signature-request.ts'
import type { TurnWriter } from '../engine/turn-writer.ts'
import type { Plugin } from '../plugins/plugin.ts'
import type { CallTool } from '../plugins/plugin-app.ts'
import { recordModel } from '../tape/model/record-model.ts'
import { replayModel } from '../tape/model/replay-model.ts'
import type { Asked } from '../tape/model/taped-step.ts'
import type { Question } from './ask-model.ts'
import { History } from './history.ts'
import { hostMessage, hostNews, notFromHost } from './host-news.ts'
import { instructionsFor } from './instructions.ts'
import type { Provider } from './providers.ts'
import { RoutePlans } from './route-plans.ts'
import { runCall, type Workbench } from './run-call.ts'
import { takeStep, takeTapedStep } from './take-step.ts'
import { openToolbox } from './toolbox.ts'

export type AgentOptions = {
  plugin: Plugin
  provider: Provider
  maxSteps: number
  callTool: CallTool
}

/** A turn that has not given its answer. `stagedAfter` is the last id that was staged before it. */
type Unfinished = { turn: TurnWriter; prompt: string | undefined; stagedAfter: number }

/** What a provider's signed reasoning holds for. Claude's holds only for the very prompt and tools. */
function reasoningBinding({ kind }: Provider, model: string, setting: string): string {
  if (kind === 'compatible') return ''
  // Anthropic itself drops the blocks that a model cannot read.
  if (kind === 'anthropic') return setting
  return model.includes('claude') ? model + setting : model
}

const schemaTexts = new WeakMap<object, string>()

/** Every step of every thread shows the same schemas, so each is written once. */
function schemaText(parameters: Record<string, unknown>): string {
  const text = schemaTexts.get(parameters) ?? stringifyJson(fitForProvider(parameters).schema)
  schemaTexts.set(parameters, text)
  return text
}

/** A model that drives a builder's App in one thread. Each step uses the App's latest build. */
export class Agent {
  readonly #options: AgentOptions
  readonly #history = new History()
  readonly #plans = new RoutePlans()
  readonly #activeSkills = new Set<string>()
  readonly #noticed = new Set<string>()
  #unfinished: Unfinished | undefined
  #offered = { system: '', tools: '' }

  constructor(options: AgentOptions) {
    this.#options = options
  }

  afterBatch(host: Host, { id, steps }: BatchRequest): Promise<string> {
    this.#abandonUnfinished(host)
    const hasLanded = steps.every(({ outcome }) => outcome === 'confirmed')
    this.#plans.settle(id, 'wallet:tx_complete', hasLanded ? steps.at(-1)?.minedHash : undefined)
    const outcomes = steps.map(({ call, outcome, minedHash }) => ({
      pending_tx_id: call.id,
      description: call.label,
      outcome,
      transaction_hash: minedHash,
    }))
    return this.#afterWallet(host, outcomes)
  }

  afterSignature(host: Host, { id, description, outcome }: SignatureRequest): Promise<string> {
    this.#abandonUnfinished(host)
    const signature = outcome?.state === 'confirmed' ? outcome.signature : undefined
    this.#plans.settle(id, 'wallet_eip712_response', signature)
    return this.#afterWallet(host, { description, outcome: outcome?.state, signature })
  }

  /** Takes a turn, and resolves to its answer. A failed turn's prompt, sent again, resumes that turn. */
  async reply(host: Host, prompt: string): Promise<string> {
    const { turn } = host
    turn.signal.throwIfAborted()
    const failed = this.#unfinished?.turn.signal.aborted ? undefined : this.#unfinished
    if (failed && [failed.prompt, resumePrompt].includes(prompt)) {
      turn.record({ kind: 'notice', text: resumeNotice })
      return this.#work(host, { ...failed, turn })
    }
    this.#abandonUnfinished(host)
    this.#history.tell('user', notFromHost(prompt))
    return this.#work(host, { turn, prompt, stagedAfter: turn.thread.stagedCount })
  }

  #afterWallet(host: Host, outcome: object) {
    const { turn } = host
    const stagedAfter = turn.thread.stagedCount
    const lead = `The wallet has answered: ${stringifyJson(outcome)}`
    this.#tellNews(this.#bench(host, stagedAfter), lead)
    return this.#work(host, { turn, prompt: undefined, stagedAfter })
  }

  /** A request with no answer after it would read as one that is still to be carried out. */
  #abandonUnfinished(host: Host) {
    if (!this.#unfinished) return
    const { turn, stagedAfter } = this.#unfinished
    this.#unfinished = undefined
    const last = turn.thread.modelSteps.at(-1)
    if (last?.turnId === turn.id && last.text && last.state !== 'called-tools') {
      this.#history.addUnfinished(last.text)
    }
    this.#tellNews(this.#bench(host, stagedAfter))
    const how = turn.signal.aborted ? 'The user stopped the turn above' : 'The turn above failed'
    const note = `${how} before it was done. What it had not yet done is withdrawn: do none of that unless the user asks again.`
    this.#history.tell('host', hostMessage(note))
  }

  #tellNews(bench: Workbench, lead?: string) {
    const news = [lead, hostNews(bench)].filter(Boolean).join('\n\n')
    if (news) this.#history.tell('host', hostMessage(news))
  }

  async #work(host: Host, unfinished: Unfinished): Promise<string> {
    const { provider, maxSteps } = this.#options
    const { turn } = host
    this.#unfinished = unfinished
    const { deck } = turn.thread
    const replay = deck?.mode === 'replay' ? deck.part(replayModel) : undefined
    const recording = deck?.mode === 'record' ? deck.part(recordModel) : undefined
    const model = replay?.name ?? host.model ?? provider.models[0]
    if ((provider.unusable && !replay) || !model)
      throw new Error(`${modelFailure} ${provider.unusable}`)

    for (let count = 0; count < maxSteps; count++) {
      const bench = this.#bench(host, unfinished.stagedAfter)
      this.#tellNews(bench)
      const { question, asked, step } = this.#beginStep(bench, model)
      const { text, calls, message } = replay
        ? takeTapedStep(() => replay.answer(asked), turn, step)
        : await takeStep(provider, turn, question, step)
      recording?.add(model, asked, { text, calls })
      const results = this.#history.addReply(message, calls)
      if (calls.length === 0) {
        this.#unfinished = undefined
        return text
      }
      if (text) await host.say(text)
      for (const [index, { call, output }] of results.entries()) {
        const startedAt = Date.now()
        output.value = 'The turn was stopped while this ran. It may have taken effect.'
        const result = await runCall(bench, call).catch((error) => {
          if (!turn.signal.aborted)
            output.value = `The turn failed while this ran. It may have taken effect. The cause: ${notFromHost(messageOf(error))}`
          throw error
        })
        turn.signal.throwIfAborted()
        output.value = result
        step.calls[index] = {
          name: call.name,
          args: call.args,
          startedAt,
          ms: Date.now() - startedAt,
        }
      }
    }
    throw new Error(`The turn took ${maxSteps} steps and was not done. --max-steps allows more.`)
  }

  #bench(host: Host, stagedAfter: number): Workbench {
    const { plugin, callTool } = this.#options
    const toolbox = openToolbox(plugin.build.manifest, this.#activeSkills, callTool)
    return { host, toolbox, plans: this.#plans, stagedAfter }
  }

  #beginStep(
    bench: Workbench,
    model: string,
  ): { question: Question; asked: Asked; step: ModelStep } {
    const { plugin, provider } = this.#options
    const { turn } = bench.host
    turn.signal.throwIfAborted()
    const { system, notices } = instructionsFor(bench, plugin.build.manifest, this.#activeSkills)
    for (const text of notices.filter((each) => !this.#noticed.has(each))) {
      this.#noticed.add(text)
      turn.record({ kind: 'notice', text })
    }

    const { tools } = bench.toolbox
    const shownTools = tools.map(({ name, description, parameters }) => ({
      ...{ name, description },
      parameters: schemaText(parameters),
    }))
    const before = this.#offered
    const offered = { system, tools: JSON.stringify(shownTools) }
    this.#offered = offered
    const binding = reasoningBinding(provider, model, system + offered.tools)
    const { messages, added } = this.#history.take(binding)
    const step: ModelStep = {
      ...{ index: turn.thread.modelSteps.length, turnId: turn.id, model, added },
      ...(system !== before.system && { system }),
      ...(offered.tools !== before.tools && { tools: shownTools }),
      ...{ reasoning: '', text: '', calls: [], state: 'waiting', startedAt: Date.now() },
    }
    turn.thread.modelSteps.push(step)
    const asked = { system, preamble: plugin.build.manifest.preamble, tools, added }
    return { question: { model, system, messages, tools, signal: turn.signal }, asked, step }
  }
}
