import type { Address } from 'viem'
import type { Plugin, ToolAnswer } from '../plugins/plugin.ts'
import type { BatchRequest } from './batch-request.ts'
import type { Host } from './host.ts'
import type { SignatureRequest } from './signature-request.ts'

export type Refusal = 'out-of-credit' | 'builder-debt' | 'rate-limited'

export type SecretSlot = { name: string; description: string; required: boolean }
/** `parameters` is a JSON Schema. */
export type Tool = { name: string; description: string; parameters: Record<string, unknown> }

/** `file` is its path inside the crate, and `command` records its tape again. */
export type CrateJourney = {
  file: string
  text: string
  tape: { command: string; text(): Promise<string> } | undefined
}

/** What only a builder's own App has. Its tools and slots change with each build. */
export type OwnApp = {
  plugin: Plugin
  /** The values of its secret slots, which the one builder at this desk shares between threads. */
  secrets: Map<string, string>
  /** The models that can drive it. The first is the default. */
  models: string[]
  /** Why it cannot chat, and what to do about that. */
  cannotChat: string | undefined
  /** As they are on disk now. */
  journeys(): Promise<CrateJourney[]>
  /** Runs one of its tools with no model, thread or route. `args` is JSON. */
  runTool(call: {
    name: string
    args: string
    wallet?: Address | undefined
    signal: AbortSignal
  }): Promise<ToolAnswer>
}

/** An agent, scripted or driven by a model. It works through its host and knows nothing of any wire. */
export type App = {
  name: string
  label: string
  summary: string
  starters: string[]
  features: string[]
  needsKey?: true
  secrets?: SecretSlot[]
  tools?: Tool[]
  own?: OwnApp
  /** Turns a prompt away before a turn starts. */
  refuse?(prompt: string): Refusal | undefined
  /** Resolves to the turn's answer, in markdown. */
  reply(host: Host, prompt: string): Promise<string>
  /** A script's `reply`, which does nothing and resolves to nothing for a prompt it cannot read. */
  tryReply?(host: Host, prompt: string): Promise<string | undefined>
  /** Answers in a turn of its own, once the wallet is done with a batch. */
  followUp(host: Host, batch: BatchRequest): Promise<string>
  /** The same, for a message. */
  afterSignature(host: Host, request: SignatureRequest): Promise<string>
}
