import { sleep } from '../base/sleep.ts'
import type { Follower } from '../thread/session.ts'

export const glanceMs = 100

export const mayStream = ({ streams }: Pick<Follower, 'streams'>) => streams?.() ?? true

/** Runs work that holds a connection, and ends it quietly once the follower may hold none. */
export async function whileStreaming(
  follower: Pick<Follower, 'signal' | 'streams'>,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const round = new AbortController()
  const signal = AbortSignal.any([follower.signal, round.signal])
  async function watch() {
    while (!signal.aborted && mayStream(follower)) await sleep(glanceMs, signal)
  }
  await Promise.race([work(signal), watch()]).finally(() => round.abort())
}
