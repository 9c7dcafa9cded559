import type { Batch } from './batch.ts'
import type { Host } from './host.ts'
import type { SignatureRequest } from './signature-request.ts'

export type Refusal = 'out-of-credit' | 'builder-debt' | 'rate-limited'

type SecretSlot = { name: string; description: string; required: boolean }
/** `parameters` is a JSON Schema. */
export type Tool = { name: string; description: string; parameters: Record<string, unknown> }

/** A scripted agent. It works through its host and knows nothing of any wire. */
export type App = {
  name: string
  label: string
  summary: string
  starters: string[]
  features: string[]
  needsKey?: true
  secrets?: SecretSlot[]
  tools?: Tool[]
  /** Turns a prompt away before a turn starts. */
  refuse?(prompt: string): Refusal | undefined
  /** Resolves to the turn's answer, in markdown. */
  reply(host: Host, prompt: string): Promise<string>
  /** Answers in a turn of its own, once the wallet is done with a batch. */
  followUp(host: Host, batch: Batch): Promise<string>
  /** The same, for a message. */
  afterSignature(host: Host, request: SignatureRequest): Promise<string>
}
