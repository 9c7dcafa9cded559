import type { Connection } from '../connections/connection.ts'
import { createComposer, type OpenThread, type Source } from './composer.ts'
import type { ThreadParts } from './threads.ts'

export function newThreadId(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 10)
}

/** The thread that an App's next first message starts. With no App, it is the backend's default. */
export function createNewThread(
  key: string,
  connection: Connection,
  chosenApp: string | undefined,
  parts: ThreadParts,
): OpenThread {
  const { storage, chains, handovers } = parts
  const composer = createComposer(key, connection, parts, start)
  const self = { ...composer, show: () => undefined }

  async function start(text: string, source: Source) {
    // A draft that is not this message was left for another, and stays here.
    const isDraftApart = ![text, ''].includes(composer.store.getState().draft.trim())
    const backend = await connection.connect()
    const app = chosenApp ?? backend.abilities.defaultApp
    const resolving = connection.resolve(app)
    await connection.asUser(backend, async ({ userId }) => {
      const backendUrl = connection.url
      const info = {
        id: newThreadId(),
        backendUrl,
        protocol: backend.protocol,
        sessionId: crypto.randomUUID(),
        ownerId: userId,
        app,
        target: await resolving,
        title: parts.connections.redact(text).replace(/\s+/g, ' ').slice(0, 80),
        started: false,
        updatedAt: Date.now(),
        ...chains.forkMark({ backendUrl }),
      }
      await storage.threads.put(info)
      const thread = parts.threadOf(info)
      const conversation = await thread.open()
      const sending = thread.send(text, source)
      if (!isDraftApart) {
        composer.clear(text)
        // Whatever was typed during the sign-in goes along to the new thread.
        thread.restore(composer.store.getState().draft)
        composer.setDraft('')
      }
      handovers.setState({ from: self, to: { app, thread: info.id } }, true)

      await sending
      const { error } = thread.store.getState()
      if (!error || conversation.state.outgoing)
        return handovers.setState({ from: thread, isKept: true }, true)
      // The backend said no, so nothing started and there is no thread worth keeping.
      thread.withdraw(text)
      composer.restore(thread.store.getState().draft)
      handovers.setState({ from: thread, to: { app, thread: undefined } }, true)
      await thread.forget()
      throw error
    })
  }

  return self
}
