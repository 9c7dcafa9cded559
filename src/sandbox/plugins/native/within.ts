import { untilAborted } from '#core/base/until-aborted.ts'

export class TimeoutError extends Error {}

/** Settles as `work` does, unless the time runs out or the signal aborts first. */
export function within<T>(ms: number, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  let timer: NodeJS.Timeout
  const timed = new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(new TimeoutError()), ms)
    work.then(resolve, reject)
  })
  return (signal ? untilAborted(timed, signal) : timed).finally(() => clearTimeout(timer))
}
