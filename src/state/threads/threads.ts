import { createStore, type StoreApi } from 'zustand/vanilla'
import { defaultAgent } from '#core/backend/apps.ts'
import type { SignInWallet } from '#core/backend/backend.ts'
import type { RequestOrigin } from '#core/commit/commit-record.ts'
import type { LogChunk } from '#core/thread/events.ts'
import type { BackendSession } from '#core/thread/session.ts'
import type { Base } from '../base.ts'
import { isRecordOf } from '../commits/outcomes.ts'
import type { Connection } from '../connections/connection.ts'
import type { Connections } from '../connections/connections.ts'
import type { ThreadInfo } from '../storage/database.ts'
import type { Chains } from '../wallet/chains.ts'
import type { PageWallet } from '../wallet/wallet.ts'
import type { OpenThread } from './composer.ts'
import { createDrafts, type Drafts } from './drafts.ts'
import { importedSession, isWithheld } from './imported-session.ts'
import { createNewThread, newThreadId } from './new-thread.ts'
import { createSavedThread, type SavedThread } from './saved-thread.ts'

/** A new thread becomes a saved one. That is then kept, or the backend refuses and it is new again. */
type Handover = { from?: OpenThread } & (
  | { to: { app?: string; thread?: string | undefined } }
  | { isKept: true }
)

type Given = { connections: Connections; chains: Chains; wallet: PageWallet }

export interface ThreadParts extends Base, Given {
  drafts: Drafts
  handovers: StoreApi<Handover>
  threadOf(info: ThreadInfo): SavedThread
  sessionOf(origin: RequestOrigin): BackendSession
  tellChunks(news: { threadId: string; chunks: LogChunk[] }): void
}

export function createThreads(base: Base, given: Given) {
  const { storage, tabs, environment } = base
  const saved = new Map<string, SavedThread>()
  const unsaved = new Map<string, OpenThread>()
  const parts: ThreadParts = {
    ...base,
    ...given,
    drafts: createDrafts(base),
    handovers: createStore<Handover>(() => ({ to: {} })),
    tellChunks: tabs.join('log', ({ threadId, chunks }) =>
      saved.get(threadId)?.ifOpen((conversation) => conversation.absorb(chunks)),
    ),
    threadOf(info) {
      const thread = saved.get(info.id) ?? createSavedThread(info, parts)
      saved.set(info.id, thread)
      return thread
    },
    sessionOf({ backendUrl, protocol, app, sessionId, ownerId }) {
      if (isWithheld(sessionId)) return importedSession
      const { backend, credentialOf } = given.connections.at(backendUrl)
      return backend(protocol).session(sessionId, credentialOf(ownerId), app)
    },
  }

  function reconsider() {
    const all = storage.threads.getState()
    for (const info of all.values()) if (info.activity) parts.threadOf(info)
    for (const [id, thread] of saved) {
      thread.reconsider()
      if (!all.has(id)) saved.delete(id)
    }
  }
  storage.threads.subscribe(reconsider)
  given.connections.subscribe(reconsider)
  environment.page.document.addEventListener('visibilitychange', reconsider)
  environment.signal?.addEventListener('abort', reconsider)
  reconsider()

  storage.journal.subscribe((records, before) => {
    for (const [key, record] of records) {
      if (record === before.get(key)) continue
      for (const thread of saved.values())
        if (isRecordOf(thread.origin())(record)) thread.showRecord(record)
    }
  })

  return {
    of: parts.threadOf,
    sessionOf: parts.sessionOf,
    drafts: parts.drafts,
    handovers: parts.handovers,

    newAt(connection: Connection, chosen = connection.ownApp): OpenThread {
      // The default App's name depends on the protocol, which may be known only after some typing.
      const app = chosen === 'default' || chosen === defaultAgent ? undefined : chosen
      const key = `new ${connection.url} ${app ?? 'default'}`
      const thread = unsaved.get(key) ?? createNewThread(key, connection, app, parts)
      unsaved.set(key, thread)
      return thread
    },

    /** Signs in with a wallet, and takes up the threads that its account has from other browsers. */
    async signIn(connection: Connection, wallet: SignInWallet): Promise<void> {
      const backend = await connection.connect()
      const identity = await backend.signInWithWallet?.(wallet)
      if (!identity) return
      connection.addIdentity(identity)
      connection.refresh()
      // The sign-in stands even if they can't be listed.
      const sessions = (await backend.listSessions?.(identity.token).catch(() => [])) ?? []
      const known = new Set([...storage.threads.getState().values()].map((info) => info.sessionId))
      const place = { backendUrl: connection.url }
      const titles = given.connections.redact(sessions.map(({ title }) => title))
      for (const [index, session] of sessions.entries()) {
        if (known.has(session.sessionId)) continue
        await storage.threads.put({
          ...session,
          ...place,
          ...given.chains.forkMark(place),
          id: newThreadId(),
          protocol: backend.protocol,
          ownerId: identity.userId,
          title: titles[index] ?? 'Untitled thread',
          started: true,
        })
      }
    },
  }
}

export type Threads = ReturnType<typeof createThreads>
