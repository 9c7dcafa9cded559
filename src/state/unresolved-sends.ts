import { createStore } from 'zustand/vanilla'
import type { CommitRecord } from '#core/transactions/commit-record.ts'
import type { CallPayload } from '#core/transactions/request.ts'

/** A dismissed send is worth a warning for this long. */
const dismissedForMs = 24 * 60 * 60_000

/** Calls that may or may not have been sent, from any thread, by journal key. */
export const unresolvedSends = createStore<Record<string, (CallPayload & { isOnFork: boolean })[]>>(
  () => ({}),
)

export function noteUnresolved({ key, origin, steps }: CommitRecord): void {
  const calls = steps.flatMap(
    ({ request: { payload }, progress: { state, unseen, since = 0 } }) => {
      const isRecent = state === 'dismissed' && Date.now() - since < dismissedForMs
      const isUnresolved = state === 'unknown' || isRecent || (state === 'pending' && unseen)
      return isUnresolved && payload.kind === 'call'
        ? { ...payload, isOnFork: origin.fork === true }
        : []
    },
  )
  if (calls.length > 0 || key in unresolvedSends.getState())
    unresolvedSends.setState({ [key]: calls })
}
