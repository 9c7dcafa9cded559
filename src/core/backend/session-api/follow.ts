import type { Follower } from '../../thread/session.ts'
import type { BackendOptions } from '../backend.ts'
import type { Http } from '../http.ts'
import { idlePauseMs, pollSnapshots } from './poll-snapshots.ts'
import { followSideChannel } from './side-channel.ts'
import type { SnapshotQueue } from './snapshot-queue.ts'

/** How soon an App wakes is unknown, so a stir is followed by a read after each of these. */
const looksMs = [0, 3000, 10_000]

interface Options {
  http: Http
  queue: SnapshotQueue
  name: string
  prefix: string
  lock: BackendOptions['lock']
  isBusy(): boolean
}

/** Reads often while the App is busy. Otherwise it reads seldom, and when the side channel stirs. */
export async function follow(options: Options, follower: Follower): Promise<void> {
  const { http, queue, name, prefix, lock, isBusy } = options
  const waiting = new AbortController()
  queue.onLiveText = follower.onLiveText

  async function read() {
    waiting.abort()
    let looks: number[] = []
    const onStir = () => {
      looks = looksMs.map((ms) => Date.now() + ms)
    }
    const ended = new AbortController()
    const signal = AbortSignal.any([follower.signal, ended.signal])
    void followSideChannel({ http, prefix, reader: queue.reader, onStir }, { ...follower, signal })
    await pollSnapshots(queue, follower, (readAt) => {
      const now = Date.now()
      const wasStirred = looks.some((at) => at <= now)
      looks = looks.filter((at) => at > now)
      return wasStirred || isBusy() || now - readAt >= idlePauseMs(queue.size)
    }).finally(() => ended.abort())
  }

  if (!lock) return read()
  follower.onLink({ state: 'shared' })
  // The reading tab may not look for a long while, so a turn that starts here is read from here.
  const signal = AbortSignal.any([follower.signal, waiting.signal])
  await Promise.all([
    pollSnapshots(queue, { signal, onLink() {} }, isBusy),
    lock(`reader:${name}`, read, follower.signal),
  ]).catch((error) => {
    if (!follower.signal.aborted) throw error
  })
}
