import type { Backend } from '#core/backend/backend.ts'
import type { Connection } from './connections/connection.ts'
import type { Playground } from './create-playground.ts'
import { streamSlots } from './tabs.ts'

/**
 * What every run of a round is given, until `ended`. Unlike the chat's backend, this one falls back
 * on the sandbox's own keys, and shares no thread with other tabs.
 */
export async function openForRuns(
  { tabs, descriptors }: Pick<Playground, 'tabs' | 'descriptors'>,
  connection: Connection,
  ended: AbortSignal,
) {
  const { sandbox, keyFor, held } = connection
  let hasSlot = false
  tabs.hold(streamSlots, ended, () => {
    hasSlot = true
  })
  const connected = await connection.connect({
    appKey: (app) => keyFor(app) ?? sandbox?.appKey,
    accountToken: () => held().accountToken ?? sandbox?.accountToken,
    lock: (_name, work) => work(),
  })
  const backend: Backend = {
    ...connected,
    session(...named) {
      const session = connected.session(...named)
      return {
        ...session,
        follow: (follower) => session.follow({ ...follower, streams: () => hasSlot }),
      }
    },
  }
  return {
    backend,
    sandbox,
    sandboxFetch: connection.sandboxFetch,
    descriptors: descriptors.sources(),
    signIn(refusedToken?: string) {
      if (refusedToken) connection.dropToken(refusedToken)
      return connection.signIn(backend, { asGuest: true })
    },
  }
}
