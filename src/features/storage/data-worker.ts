import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { type DataJobs, dataJobs } from './data-jobs.ts'

/** An error crosses as plain data, because a copy of one loses its class and its fields. */
export type Reply =
  | { result: unknown }
  | { failure: string; known?: Pick<PlaygroundError, 'code' | 'hint' | 'detail'> }

async function replyTo({ name, args }: { name: keyof DataJobs; args: unknown[] }): Promise<Reply> {
  try {
    return { result: await Reflect.apply(dataJobs[name], undefined, args) }
  } catch (error) {
    if (!(error instanceof PlaygroundError)) return { failure: messageOf(error) }
    const { message, code, hint, detail } = error
    return { failure: message, known: { code, hint, detail } }
  }
}

addEventListener('message', async ({ data }) => postMessage(await replyTo(data)))
