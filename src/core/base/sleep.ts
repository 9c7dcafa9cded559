/** A timer set for longer than this fires at once. */
const longestTimerMs = 2 ** 31 - 1

/** Resolves after `ms`, or as soon as the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve()
    const finish = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', finish)
      resolve()
    }
    const timer = setTimeout(finish, Math.min(ms, longestTimerMs))
    signal?.addEventListener('abort', finish)
  })
}

/** Half a second, doubling to five. */
export function backoffMs(failures: number): number {
  return Math.min(500 * 2 ** (failures - 1), 5000)
}
