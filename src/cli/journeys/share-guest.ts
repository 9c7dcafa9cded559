import type { Identity } from '#core/backend/backend.ts'
import type { RunOptions } from '#core/journeys/run-journey.ts'

/**
 * One guest for all runs, because a backend allows few sign-ins an hour. A thread cannot change
 * its token, so a new run gets a new guest once half of the token's life has passed.
 */
export function shareGuest(first: Identity, signIn: () => Promise<Identity>): RunOptions['signIn'] {
  const keep = (guest: Identity) => ({
    guest,
    staleAt: (Date.now() + (guest.expiresAt ?? Number.POSITIVE_INFINITY)) / 2,
  })
  let kept = keep(first)
  let renewal: Promise<Identity> | undefined

  async function renew() {
    kept = keep(await signIn())
    return kept.guest
  }

  return async (refusedToken) => {
    if (refusedToken !== kept.guest.token && Date.now() < kept.staleAt) return kept.guest
    renewal ??= renew().finally(() => {
      renewal = undefined
    })
    return renewal
  }
}
