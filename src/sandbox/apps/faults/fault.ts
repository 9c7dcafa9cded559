import type { Refusal } from '../../engine/app.ts'
import type { Host } from '../../engine/host.ts'

export type Fault = {
  starter: string
  /** A prompt with any of these words asks for this fault. */
  words: RegExp
} & ({ refusal: Refusal } | { act(host: Host, prompt: string): Promise<string> })
