import { PlaygroundError } from '#core/base/errors.ts'
import { redacted } from '#core/base/redact.ts'
import type { CommitRecord, RequestOrigin } from '#core/commit/commit-record.ts'
import { Conversation } from '#core/thread/conversation.ts'
import { isRecordOf, outcomeChunk, withOutcomes } from '../commits/outcomes.ts'
import type { ThreadInfo } from '../storage/database.ts'
import { activityOf } from './activity.ts'
import { createComposer } from './composer.ts'
import { deleteOnBackend } from './delete-on-backend.ts'
import { createFollowing } from './following.ts'
import { eraseThread, readThread, threadStorage } from './thread-storage.ts'
import type { ThreadParts } from './threads.ts'

/** A thread that this browser keeps. It has one conversation for as long as the page is open. */
export function createSavedThread(first: ThreadInfo, parts: ThreadParts) {
  const { storage, connections, chains, wallet } = parts
  const { id, backendUrl, protocol, sessionId, ownerId } = first
  const connection = connections.at(backendUrl)
  const composer = createComposer(id, connection, parts, deliver)
  const info = () => storage.threads.getState().get(id) ?? first
  const update = (change: Partial<ThreadInfo>) => storage.threads.update(id, change)
  const following = createFollowing({ info, connection, open, resume }, parts)
  let opened: Promise<Conversation> | undefined
  /** The session reads this for each request, so that an App that is named later gets its key. */
  const app = { ...first.target }

  function origin(): RequestOrigin {
    const mark = chains.forkMark(info())
    return { threadId: id, backendUrl, protocol, app: info().target, sessionId, ownerId, ...mark }
  }

  async function load(): Promise<Conversation> {
    const saved = (await readThread(storage, id).catch(storage.report)) ?? { chunks: [] }
    const records = [...storage.journal.getState().values()].filter(isRecordOf(first))
    const conversation = new Conversation({
      session: parts.sessionOf({ ...origin(), app }),
      saved: { ...saved, chunks: withOutcomes(saved.chunks, records) },
      storage: threadStorage(storage, id, (chunks) => parts.tellChunks({ threadId: id, chunks })),
    })
    conversation.store.subscribe((state, before) => {
      const { thread, outgoing, link } = state
      if (thread === before.thread && outgoing === before.outgoing && link === before.link) return
      const held = info()
      const activity = activityOf(state)
      // A backend makes its title of the same message, and may reshape a secret past finding.
      const keepsTitle = held.renamed || held.title.includes(redacted)
      const title = thread.title !== before.thread.title && !keepsTitle && thread.title
      const change = {
        ...(activity !== held.activity && { activity }),
        ...(title && { title: connections.redact(title) }),
        // A thread from before the fork may go on there.
        ...(!held.fork && chains.forkMark(held)),
      }
      if (Object.keys(change).length > 0) void update(change)
      // A message that we gave up on has arrived after all, so its copy leaves the draft.
      if (before.outgoing?.state === 'unconfirmed' && !outgoing) {
        composer.clear(before.outgoing.text)
        composer.store.setState({ error: undefined })
      }
    })
    composer.store.setState({ conversation })
    return conversation
  }

  function open(): Promise<Conversation> {
    opened ??= load()
    return opened
  }

  const markSent = () => update({ started: true, updatedAt: Date.now() })

  async function deliver(text: string) {
    const conversation = await open()
    const named = info().app
    if (!named) {
      throw new PlaygroundError('bad-input', 'It is not known which App this thread is with.', {
        hint: 'Nothing was sent. Choose its App, then send again.',
      })
    }
    Object.assign(app, info().target ?? (await connection.resolve(named)))
    const model = connection.modelFor(app.name)
    const delivery = conversation.send({ text, app, model, wallet: wallet.stateAt(info()) })
    composer.clear(text)
    await delivery.then(markSent)
  }

  /** Finishes a send that a reload cut short. */
  async function resume(conversation: Conversation) {
    const { outgoing, thread } = conversation.state
    // The reload may have come between the backend's answer and our note of it.
    const wasAccepted = outgoing?.state === 'accepted' || thread.turns.size > 0
    if (wasAccepted && !info().started) void update({ started: true })
    if (outgoing?.state === 'sending')
      await composer.attempt(outgoing.text, () => conversation.resume().then(markSent))
  }

  async function forget() {
    composer.setDraft('')
    parts.drafts.forget(id)
    await eraseThread(storage, id)
  }

  return {
    ...composer,
    ...following,
    origin,
    open,
    forget,
    ifOpen: (work: (conversation: Conversation) => void) => void opened?.then(work),

    showRecord(record: CommitRecord): void {
      // An outcome sets the App going again, whether or not its thread is on screen.
      const reading = info().activity ? open() : opened
      void reading?.then((conversation) => conversation.absorb([outcomeChunk(record, Date.now())]))
    },

    /** For a thread that was started elsewhere, since a backend does not say whose it is. */
    async chooseApp(name: string): Promise<void> {
      const target = Object.assign(app, await connection.resolve(name))
      composer.store.setState({ error: undefined })
      await update({ app: name, target: { ...target } })
    },

    async rename(typed: string): Promise<void> {
      const title = connections.redact(typed)
      await update({ title, renamed: true })
      // The title that the user sees is the one kept here, so the backend's copy is a courtesy.
      if (info().started)
        parts
          .sessionOf(origin())
          .rename(title)
          .catch(() => undefined)
    },

    /** Even a thread whose first answer was lost may exist on the backend. */
    deleteOnBackend: () => deleteOnBackend(parts.sessionOf(origin()), connection, ownerId),
  }
}

export type SavedThread = ReturnType<typeof createSavedThread>
