import { PlaygroundError } from './errors.ts'
import { promptOf, type Thread, type Turn } from './thread/thread.ts'

/** Starts the sandbox's error when a provider fails. No protocol has a field that could say so. */
export const modelFailure = 'The model could not answer.'

/** Resumes a failed turn that had no prompt. Any other is resumed by its own prompt, sent again. */
export const resumePrompt = 'Go on from where you stopped.'

/** Ends a failure's advice where sending again can help. */
const sendAgain = /send again\.$/i

function modelFailureIn({ entries }: Turn): string | undefined {
  for (const entry of entries) {
    if (entry.type !== 'message' || entry.sender !== 'error') continue
    if (entry.text.startsWith(modelFailure)) return entry.text.slice(modelFailure.length).trim()
  }
}

/** A provider's failure says nothing about the App, so it is no ground for a verdict. */
export function throwIfModelFailed({ turns }: Thread): void {
  const failure = [...turns.values()].map(modelFailureIn).find(Boolean)
  if (failure) throw new PlaygroundError('model', modelFailure, { hint: failure })
}

/** What Send again sends for a failed turn. Nothing, where that cannot help or could pay twice. */
export function textToSendAgain(turn: Turn, isOwnApp: boolean): string | undefined {
  const prompt = promptOf(turn)?.text
  if (isOwnApp) {
    const failure = modelFailureIn(turn)
    return !failure || sendAgain.test(failure) ? (prompt ?? resumePrompt) : undefined
  }
  // Any other backend would start the request afresh.
  const hasAskedWallet = turn.entries.some(
    (entry) => entry.type === 'tool' && (entry.role === 'commit' || entry.role === 'sign'),
  )
  return hasAskedWallet ? undefined : prompt
}
