import type { Backend } from '#core/backend/backend.ts'
import { hasCode } from '#core/errors.ts'
import { ensureIdentity } from '#state/connection.ts'
import { dropToken } from '#state/credentials.ts'

/** Does `work` with the user's token. A guest that the backend has forgotten is replaced, once. */
export async function asUser<Result>(
  backend: Backend,
  work: (token: string) => Promise<Result>,
  mayRenew = true,
): Promise<Result> {
  const { token, address } = await ensureIdentity(backend)
  return work(token).catch((error) => {
    if (!hasCode(error, 'signed-out')) throw error
    dropToken(backend.url, token)
    // A wallet's sign-in is never quietly exchanged for a guest's.
    if (address || !mayRenew) throw error
    return asUser(backend, work, false)
  })
}
