import { PlaygroundError } from '../base/errors.ts'
import type { Message } from './events.ts'
import { promptOf, type Thread, type Turn } from './thread.ts'

/** Starts the sandbox's error when a provider fails. No protocol has a field that could say so. */
export const modelFailure = 'The model could not answer.'

/** Resumes a failed turn, as its own prompt does when sent again. */
export const resumePrompt = 'Go on from where you stopped.'

export const resumeNotice = 'The failed turn goes on from where it stopped.'

/** Ends a failure's advice where sending again can help. */
const sendAgain = /send again\.$/i

const toRunAgain = (text: string) =>
  text.replace(sendAgain, (said) => (said[0] === 'S' ? 'Run again.' : 'run again.'))

export const isModelFailure = ({ sender, text }: Message) =>
  sender === 'error' && text.startsWith(modelFailure)

/** A message as a command or a report gives it, where there is no turn to resume. */
export function textOutsideChat(message: Message): string {
  return isModelFailure(message) ? toRunAgain(message.text) : message.text
}

function modelFailureIn({ entries }: Turn): string | undefined {
  for (const entry of entries) {
    if (entry.type === 'message' && isModelFailure(entry))
      return entry.text.slice(modelFailure.length).trim()
  }
}

/** A provider's failure says nothing about the App, so it is no ground for a verdict. */
export function throwIfModelFailed({ turns }: Thread): void {
  const failure = [...turns.values()].map(modelFailureIn).find(Boolean)
  if (failure) throw new PlaygroundError('model', modelFailure, { hint: toRunAgain(failure) })
}

/** What Send again sends for a failed turn. Nothing, where that cannot help or could pay twice. */
export function textToSendAgain(turn: Turn, isOwnApp: boolean): string | undefined {
  const hasAskedWallet = turn.entries.some(
    (entry) => entry.type === 'tool' && (entry.role === 'commit' || entry.role === 'sign'),
  )
  // Its prompt would start afresh on another backend, and here once the wallet's answer has come.
  const prompt = hasAskedWallet ? undefined : promptOf(turn)?.text
  if (!isOwnApp) return prompt
  const failure = modelFailureIn(turn)
  return !failure || sendAgain.test(failure) ? (prompt ?? resumePrompt) : undefined
}

/** Whether the turn is the rest of the failed one before it, and no request of its own. */
export function isResumption({ entries }: Turn): boolean {
  return entries.some(
    (entry) =>
      entry.type === 'message' &&
      (entry.sender === 'notice' || entry.sender === 'system') &&
      entry.text === resumeNotice,
  )
}
