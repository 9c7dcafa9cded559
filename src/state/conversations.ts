import type { BackendSession, WalletRequests } from '#core/backend/backend.ts'
import { Conversation } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import type { CommitRecord, RequestOrigin } from '#core/transactions/commit-record.ts'
import { backendAt } from './connection.ts'
import { credentialFor } from './credentials.ts'
import { database, type ThreadInfo } from './database.ts'
import { forkMark, isFork } from './fork.ts'
import { importedSession, isWithheld } from './imported-session.ts'
import { reportStorageProblem } from './storage-problem.ts'
import { readThread, threadStorage } from './thread-storage.ts'
import { threads, updateThread } from './threads.ts'

const opened = new Map<string, Promise<Conversation>>()
const tabs = new BroadcastChannel('aomi-playground:log')

tabs.onmessage = async ({ data }: MessageEvent<{ threadId: string; chunks: LogChunk[] }>) =>
  (await opened.get(data.threadId))?.absorb(data.chunks)

threads.subscribe((all) => {
  for (const id of opened.keys()) if (!all.has(id)) opened.delete(id)
})

export function originOf({
  id,
  backendUrl,
  protocol,
  target,
  sessionId,
  ownerId,
  fork,
}: ThreadInfo): RequestOrigin {
  return {
    threadId: id,
    backendUrl,
    protocol,
    app: target,
    sessionId,
    ownerId,
    ...forkMark({ backendUrl, fork }),
  }
}

export function sessionOf({
  backendUrl,
  protocol,
  app,
  sessionId,
  ownerId,
}: RequestOrigin): BackendSession {
  if (isWithheld(sessionId)) return importedSession
  return backendAt(backendUrl, protocol).session(sessionId, credentialFor(backendUrl, ownerId), app)
}

/** Goes through the thread's own session while it exists, since a request may consume its events. */
export function requestsOf(origin: RequestOrigin): WalletRequests {
  async function session() {
    const info = threads.getState().get(origin.threadId)
    return info ? (await openConversation(info)).session : sessionOf(origin)
  }
  return {
    readStep: async (step) => (await session()).readStep(step),
    openAttempt: async (step, key) => (await session()).openAttempt(step, key),
    report: async (outcome) => (await session()).report(outcome),
  }
}

function outcomeEvent({ key: _key, origin: _origin, ...outcome }: CommitRecord) {
  return { type: 'outcome', outcome } as const
}

/** Puts a change in the journal into the log of the thread that asked, if that is open. */
export async function showRecord(record: CommitRecord): Promise<void> {
  const { backendUrl, sessionId } = record.origin
  for (const info of threads.getState().values()) {
    if (info.backendUrl !== backendUrl || info.sessionId !== sessionId) continue
    ;(await opened.get(info.id))?.append({ events: [outcomeEvent(record)] })
  }
}

async function load(info: ThreadInfo): Promise<Conversation> {
  const storage = threadStorage(info.id)
  const conversation = new Conversation({
    session: sessionOf(originOf(info)),
    saved: await readThread(info.id).catch((error) => {
      reportStorageProblem(error)
      return { chunks: [] }
    }),
    storage: {
      ...storage,
      append(chunks, cursor) {
        storage.append(chunks, cursor)
        if (chunks.length > 0) tabs.postMessage({ threadId: info.id, chunks })
      },
    },
  })

  conversation.store.subscribe(({ thread: { title } }, before) => {
    const saved = threads.getState().get(info.id)
    // A thread from before the fork may go on there.
    if (saved && !saved.fork && isFork(saved)) void updateThread(info.id, { fork: true })
    const isOurs = saved?.renamed
    if (title && title !== before.thread.title && !isOurs) void updateThread(info.id, { title })
  })

  // The journal may have moved on while this thread was closed.
  const records = await database().then(
    (db) => db.getAll('journal'),
    () => [],
  )
  const own = records.filter(
    ({ origin }) => origin.backendUrl === info.backendUrl && origin.sessionId === info.sessionId,
  )
  conversation.append({ events: own.map(outcomeEvent) })
  return conversation
}

/** A thread has one conversation for as long as the page is open, whichever is on screen. */
export function openConversation(info: ThreadInfo): Promise<Conversation> {
  const conversation = opened.get(info.id) ?? load(info)
  opened.set(info.id, conversation)
  return conversation
}
