import { isTemporary, toPlaygroundError } from '../../errors.ts'
import { backoffMs, sleep } from '../../sleep.ts'
import type { Follower } from '../backend.ts'
import type { SnapshotQueue } from './snapshot-queue.ts'

export const pollMs = 500
const idlePollMs = 3000

/** Reads the session until told to stop: often while the App is busy, and seldom otherwise. */
export async function pollSnapshots(
  queue: SnapshotQueue,
  { signal, onLink }: Follower,
  isBusy: () => boolean,
): Promise<void> {
  for (let failures = 0, readAt = 0; !signal.aborted; await sleep(pollMs, signal)) {
    if (!isBusy() && failures === 0 && Date.now() - readAt < idlePollMs) continue
    try {
      await queue.refresh()
      failures = 0
      readAt = Date.now()
      onLink({ state: 'live' })
    } catch (caught) {
      const error = toPlaygroundError(caught)
      if (!isTemporary(error)) throw error
      onLink({ state: 'reconnecting', error })
      await sleep(Math.max(error.retryAfterMs ?? 0, backoffMs(++failures)), signal)
    }
  }
}
