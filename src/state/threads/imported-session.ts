import { digest } from '#core/base/digest.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { refusingSession } from '#core/thread/session.ts'

const mark = 'withheld:'

export function isWithheld(sessionId: string): boolean {
  return sessionId.startsWith(mark)
}

export function isImported(info: { sessionId: string } | undefined): boolean {
  return info !== undefined && isWithheld(info.sessionId)
}

/** Stands for a session id in a file. It still ties a thread to its records, and opens nothing. */
export function withhold(sessionId: string): string {
  return isWithheld(sessionId) ? sessionId : mark + digest(sessionId)
}

/** Nothing from a file reaches a backend or a wallet. */
export const importedSession = refusingSession(() => {
  throw new PlaygroundError('thread-gone', 'This thread was imported, so it is read-only.', {
    hint: 'An export leaves out what would reach it on the backend.',
  })
})
