import { PlaygroundError } from './errors.ts'
import type { Thread } from './thread/thread.ts'

/** Starts the sandbox's error when a provider fails. No protocol has a field that could say so. */
export const modelFailure = 'The model could not answer.'

/** A provider's failure says nothing about the App, so it is no ground for a verdict. */
export function throwIfModelFailed({ turns }: Thread): void {
  for (const entry of [...turns.values()].flatMap(({ entries }) => entries)) {
    if (entry.type !== 'message' || entry.sender !== 'error') continue
    if (!entry.text.startsWith(modelFailure)) continue
    const hint = entry.text.slice(modelFailure.length).trim()
    throw new PlaygroundError('model', modelFailure, { hint })
  }
}
