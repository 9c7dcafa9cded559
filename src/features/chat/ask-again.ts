import type { Playground } from '#state/create-playground.ts'
import type { ThreadInfo } from '#state/storage/database.ts'

export interface Asking {
  text: string
  /** Absent for the backend's default. */
  model: string | undefined
  where: 'here' | 'new'
}

/** Sends a prompt past the composer, whose draft stays. If it cannot go, it waits in the box. */
export async function askAgain(
  { threads, navigate }: Pick<Playground, 'threads' | 'navigate'>,
  info: ThreadInfo,
  { text, model, where }: Asking,
): Promise<void> {
  const here = threads.of(info)
  const { connection } = here
  // One App's default must not unset the model that was chosen for another.
  if (model !== connection.modelFor(info.target?.name ?? info.app)) connection.save({ model })
  const thread = where === 'here' ? here : threads.newAt(connection, info.app)
  if (where === 'new') navigate({ app: info.app, thread: undefined })
  if (thread.store.getState().isSending) thread.offer(text)
  else await thread.send(text, 'edited')
}
