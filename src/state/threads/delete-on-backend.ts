import { hasCode, isUncertain, PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import type { BackendSession } from '#core/thread/session.ts'
import type { Connection } from '../connections/connection.ts'

/** Resolves only once the backend has deleted the thread, or has said that it has none. */
export async function deleteOnBackend(
  session: BackendSession,
  connection: Connection,
  ownerId: string,
): Promise<void> {
  try {
    await session.delete()
  } catch (caught) {
    const error = toPlaygroundError(caught)
    if (hasCode(error, 'thread-gone')) return
    const isSignedOut = hasCode(error, 'signed-out')
    const wasGuest = isSignedOut && !connection.credentialOf(ownerId).wallet?.()
    // A sandbox that restarts loses its threads along with their sign-ins.
    const unless = isSignedOut && connection.sandbox ? ', unless it has restarted' : ''
    const has = isUncertain(error) ? 'may still have' : 'still has'
    const message = `The backend ${has} this thread${unless}.`
    const hint = wasGuest
      ? 'Only the sign-in that began it can delete it there, and that has ended.'
      : `${error.message} ${error.hint}`
    throw new PlaygroundError(error.code, message, { ...error, hint })
  }
}
