import type { ModelMessage, ToolResultPart } from 'ai'
import { stringifyJson } from '#core/json.ts'
import { modelFailure } from '#core/model-failure.ts'
import type { BatchRequest } from '../engine/batch-request.ts'
import type { Host } from '../engine/host.ts'
import type { SignatureRequest } from '../engine/signature-request.ts'
import { lackingChain } from '../host-tools/host-tool.ts'
import type { Plugin } from '../plugins/plugin.ts'
import type { CallTool } from '../plugins/plugin-app.ts'
import { askModel, type ModelCall, rememberedInput } from './ask-model.ts'
import { hostMessage, hostNews, notFromHost } from './host-news.ts'
import type { Provider } from './providers.ts'
import { RoutePlans } from './route-plans.ts'
import { runCall, type Workbench } from './run-call.ts'
import { openToolbox } from './toolbox.ts'

export type AgentOptions = {
  plugin: Plugin
  provider: Provider
  maxSteps: number
  callTool: CallTool
}

/** A model that drives a builder's App in one thread. Each step uses the App's latest build. */
export class Agent {
  readonly #options: AgentOptions
  readonly #messages: ModelMessage[] = []
  readonly #plans = new RoutePlans()
  readonly #activeSkills = new Set<string>()
  readonly #noticed = new Set<string>()

  constructor(options: AgentOptions) {
    this.#options = options
  }

  afterBatch(host: Host, { id, steps }: BatchRequest): Promise<string> {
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
    const signature = outcome?.state === 'confirmed' ? outcome.signature : undefined
    this.#plans.settle(id, 'wallet_eip712_response', signature)
    return this.#afterWallet(host, { description, outcome: outcome?.state, signature })
  }

  /** Takes a turn, and resolves to its answer. */
  reply(host: Host, prompt: string): Promise<string> {
    return this.#takeTurn(host, notFromHost(prompt))
  }

  async #takeTurn(host: Host, prompt: string): Promise<string> {
    const { provider, maxSteps } = this.#options
    const model = host.model ?? provider.models[0]
    if (provider.unusable || !model) throw new Error(`${modelFailure} ${provider.unusable}`)
    const { turn } = host
    const stagedAfter = turn.thread.stagedCount
    this.#messages.push({ role: 'user', content: prompt })

    for (let step = 0; step < maxSteps; step++) {
      const bench = this.#bench(host, stagedAfter)
      const { text, calls, isCutShort } = await askModel(provider, {
        model,
        system: this.#instructions(bench),
        messages: this.#messages,
        tools: bench.toolbox.tools,
        signal: turn.signal,
        onText: (soFar) => turn.write(soFar),
      })
      const results = this.#remember(text, calls)
      if (isCutShort) turn.record({ kind: 'notice', text: 'The model ran out of output tokens.' })
      if (calls.length === 0) return text
      if (text) await host.say(text)
      for (const [call, result] of results) {
        result.output = { type: 'text', value: await runCall(bench, call) }
      }
      const news = hostNews(bench)
      if (news) this.#messages.push({ role: 'user', content: hostMessage(news) })
    }
    throw new Error(`The turn took ${maxSteps} steps and was not done. --max-steps allows more.`)
  }

  #afterWallet(host: Host, outcome: object) {
    const news = `The wallet has answered: ${stringifyJson(outcome)}`
    return this.#takeTurn(host, hostMessage(`${news}\n\n${hostNews(this.#bench(host, 0)) ?? ''}`))
  }

  #bench(host: Host, stagedAfter: number): Workbench {
    const { plugin, callTool } = this.#options
    const toolbox = openToolbox(plugin.build.manifest, this.#activeSkills, callTool)
    return { host, toolbox, plans: this.#plans, stagedAfter }
  }

  /** Every call has a result from the start, since a provider refuses a history that Stop left without one. */
  #remember(text: string, calls: ModelCall[]): Map<ModelCall, ToolResultPart> {
    const part = ({ id, name }: ModelCall) => ({ toolCallId: id, toolName: name })
    const output = {
      type: 'text',
      value: 'The user stopped the turn before this finished.',
    } as const
    const results = new Map<ModelCall, ToolResultPart>(
      calls.map((call) => [call, { type: 'tool-result', ...part(call), output }]),
    )
    const content = [
      ...(text ? [{ type: 'text', text } as const] : []),
      ...calls.map(
        (call) => ({ type: 'tool-call', ...part(call), input: rememberedInput(call) }) as const,
      ),
    ]
    if (content.length > 0) this.#messages.push({ role: 'assistant', content })
    if (calls.length > 0) this.#messages.push({ role: 'tool', content: [...results.values()] })
    return results
  }

  /** The preamble, then how things stand. What is lacking is told to the user too, once. */
  #instructions({ host, toolbox }: Workbench): string {
    const { preamble, skills, namespaces } = this.#options.plugin.build.manifest
    const { wallet, chain, walletChainId = chain.id } = host
    const lacks = [
      ...toolbox.lacking.map(
        (name) =>
          `The playground lacks the namespace ${name}, so its tools are not available here.`,
      ),
      ...(namespaces.length > 0 && walletChainId !== chain.id
        ? [lackingChain(host, walletChainId)]
        : []),
    ]
    for (const text of lacks.filter((each) => !this.#noticed.has(each))) {
      this.#noticed.add(text)
      host.turn.record({ kind: 'notice', text })
    }
    return [
      preamble,
      ...skills.filter(({ id }) => this.#activeSkills.has(id)).map(({ text }) => text),
      wallet
        ? `The user's wallet is ${wallet}, on chain ${walletChainId}.`
        : 'No wallet is connected.',
      ...lacks,
    ].join('\n\n')
  }
}
