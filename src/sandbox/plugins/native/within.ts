export class TimeoutError extends Error {}

/** Settles as `work` does, unless the time runs out or the signal aborts first. */
export function within<T>(ms: number, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  let cleanUp: () => void
  return new Promise<T>((resolve, reject) => {
    const abort = () => reject(signal?.reason)
    const timer = setTimeout(() => reject(new TimeoutError()), ms)
    cleanUp = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', abort)
    }
    signal?.addEventListener('abort', abort)
    if (signal?.aborted) abort()
    work.then(resolve, reject)
  }).finally(() => cleanUp())
}
