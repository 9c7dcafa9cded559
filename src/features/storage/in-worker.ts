import { PlaygroundError } from '#core/base/errors.ts'
import type { DataJobs } from './data-jobs.ts'
import type { Reply } from './data-worker.ts'

/** Each job has a worker of its own, whose memory goes with it. */
async function run(name: keyof DataJobs, args: unknown[]): Promise<unknown> {
  const worker = new Worker(new URL('./data-worker.ts', import.meta.url), { type: 'module' })
  const reply = await new Promise<Reply>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data)
    worker.onerror = ({ message }) =>
      reject(
        new PlaygroundError('unexpected', 'A part of the page could not be loaded.', {
          hint: 'Check that the playground is still running, then reload the page.',
          detail: message,
        }),
      )
    worker.postMessage({ name, args })
  }).finally(() => worker.terminate())
  if ('result' in reply) return reply.result
  const { failure, known } = reply
  throw known ? new PlaygroundError(known.code, failure, known) : new Error(failure)
}

const job = <Name extends keyof DataJobs>(name: Name) =>
  ((...args: unknown[]) => run(name, args)) as DataJobs[Name]

export const inWorker: DataJobs = { write: job('write'), read: job('read'), merge: job('merge') }
