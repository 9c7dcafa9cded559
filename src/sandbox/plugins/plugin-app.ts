import { randomUUID } from 'node:crypto'
import type { Address } from 'viem'
import type { App, OwnApp } from '../engine/app.ts'
import type { Host } from '../engine/host.ts'
import { newCallId, type Thread } from '../engine/thread.ts'
import { Agent } from '../model/agent.ts'
import type { Provider } from '../model/providers.ts'
import type { Deck } from '../tape/deck.ts'
import { Vendors } from '../tape/vendors/vendors.ts'
import type { Plugin, ToolAnswer, ToolRequest } from './plugin.ts'

type Caller = { wallet?: Address | undefined; walletChainId?: number | undefined }
export type CallTool = (
  request: Omit<ToolRequest, 'stateAttributes' | 'secrets'> & Caller,
) => Promise<ToolAnswer>

/** Apps read the wallet at either place, by the SDK of their time. */
function stateAttributes({ wallet: address, walletChainId: chain_id }: Caller) {
  return address ? { user_address: address, domain: { evm: { address, chain_id } } } : {}
}

type Options = Pick<OwnApp, 'journeys'> & {
  provider: Provider
  maxSteps: number
  env: Record<string, string>
}

/** A builder's plugin as one more App of the sandbox, with a model in place of a script. */
export function pluginApp(plugin: Plugin, { provider, maxSteps, env, journeys }: Options): App {
  const manifest = () => plugin.build.manifest
  const secrets = new Map<string, string>()
  // A rebuild may declare a new slot.
  const fillFromEnv = () => {
    for (const { name } of manifest().secrets) {
      if (env[name] && !secrets.has(name)) secrets.set(name, env[name])
    }
  }
  fillFromEnv()
  plugin.subscribe(fillFromEnv)

  const inFull = (request: Parameters<CallTool>[0]): ToolRequest => ({
    ...request,
    stateAttributes: stateAttributes(request),
    secrets: Object.fromEntries(secrets),
  })
  const callShared: CallTool = (request) => plugin.build.call(inFull(request))
  const openVendors = (deck: Deck) => new Vendors(deck, env, Object.fromEntries(secrets))

  /** A journey's run has the plugin to itself. Chats share one, as on Aomi's host. */
  function callerFor({ deck, endpoints, whenClosed }: Thread): CallTool {
    const vendors = deck?.part(openVendors)
    if (vendors) return (request) => vendors.call(plugin.build, inFull(request))
    const run = endpoints && { env: endpoints, over: whenClosed }
    return (request) => callShared({ ...request, run })
  }

  const agents = new WeakMap<Thread, Agent>()
  function agentOf({ turn: { thread } }: Host) {
    const agent =
      agents.get(thread) ?? new Agent({ plugin, provider, maxSteps, callTool: callerFor(thread) })
    agents.set(thread, agent)
    return agent
  }

  const { name } = manifest()
  return {
    name,
    label: name,
    summary: plugin.description || 'Your App, running on this machine.',
    starters: [],
    features: [],
    get tools() {
      return manifest().tools
    },
    get secrets() {
      return manifest().secrets
    },
    own: {
      plugin,
      secrets,
      models: provider.models,
      cannotChat: provider.unusable,
      journeys,
      runTool: (call) => callShared({ ...call, sessionId: randomUUID(), callId: newCallId() }),
    },
    reply: (host, prompt) => agentOf(host).reply(host, prompt),
    followUp: (host, batch) => agentOf(host).afterBatch(host, batch),
    afterSignature: (host, request) => agentOf(host).afterSignature(host, request),
  }
}
