import { isTemporary, toPlaygroundError } from '../../base/errors.ts'
import { backoffMs, sleep } from '../../base/sleep.ts'
import { pollPauseMs } from '../../base/whole-text-pace.ts'
import type { Follower } from '../../thread/session.ts'
import { mayStream } from '../while-streaming.ts'
import type { SnapshotQueue } from './snapshot-queue.ts'

export const pollMs = 500

/** Each read brings everything again, so an idle one is spaced to cost 5 kB a second at most. */
export const idlePauseMs = (characters: number) => Math.max(3000, characters / 5)

/** Reads the session until told to stop, whenever a read is due. */
export async function pollSnapshots(
  queue: SnapshotQueue,
  follower: Pick<Follower, 'signal' | 'onLink' | 'streams'>,
  isDue: (readAt: number) => boolean,
): Promise<void> {
  const { signal, onLink } = follower
  for (let failures = 0, readAt = 0; !signal.aborted; await sleep(pollMs, signal)) {
    const isEarly = Date.now() - readAt < pollPauseMs(queue.liveSize)
    if (failures === 0 && (isEarly || !isDue(readAt))) continue
    try {
      await queue.refresh()
      failures = 0
      readAt = Date.now()
      onLink({ state: mayStream(follower) ? 'live' : 'polling' })
    } catch (caught) {
      const error = toPlaygroundError(caught)
      if (!isTemporary(error)) throw error
      onLink({ state: 'reconnecting', error })
      await sleep(Math.max(error.retryAfterMs ?? 0, backoffMs(++failures)), signal)
    }
  }
}
