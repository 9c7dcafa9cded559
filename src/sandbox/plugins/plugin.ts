import type { PluginStatus } from '#core/base/sandbox-info.ts'
import type { SecretSlot, Tool } from '../engine/app.ts'
import type { SecretFilter } from './secret-filter.ts'

/** Instructions, and tools, that the model gets only once it asks for them. */
type Skill = { id: string; description: string; tools: string[]; text: string; tokens: number }

/** What a plugin says of itself. */
export type Manifest = {
  name: string
  version: string
  sdkVersion: string
  preamble: string
  tools: Tool[]
  /** A plugin that declares none gets the default of its SDK. */
  namespaces: string[]
  secrets: SecretSlot[]
  skills: Skill[]
  /** The JSON that all this was read from. */
  text: string
}

/** One run of a journey. Its calls share an instance of the plugin that no other call reaches. */
export type PluginRun = {
  /** How its environment differs from the plugin's. `null` takes a variable out. */
  env: Record<string, string | null>
  /** Ends the instance. */
  over: AbortSignal
}

/** JSON crosses this interface as text, so that no digit is lost and nothing is parsed twice. */
export type ToolRequest = {
  name: string
  args: string
  sessionId: string
  callId: string
  stateAttributes: object
  secrets: Record<string, string>
  run?: PluginRun | undefined
  /** Cancels the tool. The call then rejects with the signal's reason. */
  signal: AbortSignal
  /** Hears each update of an asynchronous tool but the last, which is its answer. */
  onUpdate?(json: string): void
}

/** A crash, a hang and an unreadable answer are failures too, each with its sentence. */
export type ToolAnswer = { ok: true; json: string } | { ok: false; error: string }

/** One build of an App, loaded. A native library is one kind, and a WebAssembly package another. */
export interface Build {
  /** A short digest of the built file. */
  id: string
  manifest: Manifest
  call(request: ToolRequest): Promise<ToolAnswer>
  /** Whether the built file has this text in it, as it has every constant of the App's. */
  spells(text: string): boolean
  /** Lets the calls under way finish first. */
  close(): Promise<void>
}

/** A builder's App, through all its rebuilds. Its name never changes. */
export interface Plugin {
  /** What its Cargo.toml said it is for, when it was opened. A built library does not say. */
  readonly description?: string | undefined
  /** The first prompt of its crate's journey, likewise. */
  readonly opening?: string | undefined
  /** The last build that loaded. */
  readonly build: Build
  readonly status: PluginStatus
  /** Hears every change of `build` or `status`, until what it returns is called. */
  subscribe(listener: () => void): () => void
  stop(): Promise<void>
}

export type LoadOptions = {
  /** The whole environment of the plugin, and of what builds it. */
  env: Record<string, string>
  /** All text from the plugin, and from what builds it, goes through this first. */
  filter: SecretFilter
  print(line: string): void
  signal: AbortSignal
  /** How long a tool, or loading, may go without an answer or an update. */
  timeoutMs: number
  /** No tool will be run, so an App that needs what the sandbox lacks is loaded too. */
  isOnlyChecked?: boolean | undefined
}

/** Held in memory, because the next build overwrites the file. */
export type BuiltFile = { id: string; path: string; bytes: Uint8Array }
