import { createStore } from 'zustand/vanilla'
import { type PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import type { Connection } from '../connections/connection.ts'
import type { Connections } from '../connections/connections.ts'
import type { Drafts } from './drafts.ts'

export interface ThreadState {
  draft: string
  isSending: boolean
  /** Why the last send failed. */
  error?: PlaygroundError | undefined
  /** Absent for a new thread, and while a saved one loads. */
  conversation?: Conversation
}

/** What a saved thread and a new one have in common: a draft, its send, and why that failed. */
export function createComposer(
  key: string,
  connection: Connection,
  { drafts, connections }: { drafts: Drafts; connections: Connections },
  deliver: (text: string) => Promise<void>,
) {
  const store = createStore<ThreadState>(() => ({ draft: drafts.get(key), isSending: false }))

  function setDraft(draft: string): void {
    drafts.set(key, draft)
    store.setState({ draft })
  }

  /** Puts text back in front of whatever has been typed since. */
  function restore(text: string): void {
    const { draft } = store.getState()
    if (!draft.trim().startsWith(text.trim())) setDraft(draft ? `${text}\n\n${draft}` : text)
  }

  function fail(error: PlaygroundError) {
    store.setState({ error })
    const keys = () => JSON.stringify([connection.held().appKey, connection.held().appKeys])
    const used = keys()
    const stop = connections.subscribe(() => {
      if (keys() === used && store.getState().error === error) return
      stop()
      if (store.getState().error === error) store.setState({ error: undefined })
    })
  }

  /** Never rejects: a failure lands in the store, and the text back in the draft. */
  async function attempt(text: string, work: () => Promise<void>): Promise<void> {
    if (!text || store.getState().isSending) return
    store.setState({ isSending: true, error: undefined })
    await work().catch((error) => {
      restore(text)
      fail(toPlaygroundError(error))
    })
    store.setState({ isSending: false })
  }

  return {
    connection,
    store,
    setDraft,
    restore,
    attempt,
    send: (typed: string) => attempt(typed.trim(), () => deliver(typed.trim())),
    /** Empties the draft, unless it has become something else. */
    clear(text: string): void {
      if (store.getState().draft.trim() === text) setDraft('')
    },
  }
}

export interface OpenThread extends ReturnType<typeof createComposer> {
  /** Says that it is on screen. Returns the way to say that it no longer is. */
  show(): (() => void) | undefined
}
