import { hasCode, type PlaygroundError } from '../base/errors.ts'

/** A run is a guest whoever is signed in, and has no thread to go on in, so the chat's advice may not fit. */
export function adviceForGuest(error: PlaygroundError): string {
  const useChat = 'Try the App in Chat, signed in with a wallet'
  if (hasCode(error, 'out-of-credit'))
    return `A run signs in as a guest, who cannot add credit. ${useChat} that has some.`
  if (error.answer?.code === 'insufficient_scope') return `A run signs in as a guest. ${useChat}.`
  return hasCode(error, 'signed-out', 'thread-gone') ? 'Run it again.' : error.hint
}
