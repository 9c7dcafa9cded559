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

/** Whether the user wrote a message in the box, in Edit prompt, or picked it whole, as a starter is. */
export type Source = 'typed' | 'edited' | 'picked'

const startsWith = (draft: string, text: string) => `${draft}\n\n`.startsWith(`${text}\n\n`)

/** What a saved thread and a new one have in common: a draft, its send, and why that failed. */
export function createComposer(
  key: string,
  connection: Connection,
  { drafts, connections }: { drafts: Drafts; connections: Connections },
  deliver: (text: string, source: Source) => Promise<void>,
) {
  const store = createStore<ThreadState>(() => ({ draft: drafts.get(key), isSending: false }))
  const draft = () => store.getState().draft

  function show(text: string) {
    const pick = drafts.pickOf(key)
    // Once it is edited, a picked prompt is the user's own.
    if (pick && startsWith(draft(), pick) && !startsWith(text, pick)) drafts.setPick(key, undefined)
    store.setState({ draft: text })
  }

  function setDraft(text: string): void {
    drafts.set(key, text)
    show(text)
  }

  /** Puts text back in front of whatever has been typed since. */
  function restore(text: string): void {
    if (!draft().trim().startsWith(text.trim())) setDraft(draft() ? `${text}\n\n${draft()}` : text)
  }

  /** Undoes `restore`. */
  function withdraw(text: string | undefined): void {
    if (text && startsWith(draft(), text)) setDraft(draft().slice(text.length + 2))
  }

  /** Fills in a picked prompt, in place of the one that was picked before it. */
  function offer(prompt: string): void {
    withdraw(drafts.pickOf(key))
    const before = draft()
    restore(prompt)
    if (draft() !== before) drafts.setPick(key, prompt)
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

  /**
   * Never rejects: a failure lands in the store, and the text back in the draft. A picked prompt
   * goes only into an empty one, or Enter would send two requests as one. An edited one is the
   * user's own words, so it is always kept, in place of the one before it.
   */
  async function attempt(text: string, work: () => Promise<void>, source: Source = 'typed') {
    if (!text || store.getState().isSending) return
    store.setState({ isSending: true, error: undefined })
    await work().catch((error) => {
      if (source === 'typed') restore(text)
      else if (source === 'edited' || draft() === text || !draft().trim()) offer(text)
      fail(toPlaygroundError(error))
    })
    store.setState({ isSending: false })
  }

  function send(message: string, given: Source = 'typed'): Promise<void> {
    const text = message.trim()
    const pick = drafts.pickOf(key)
    const source = text === pick && given === 'typed' ? 'picked' : given
    // To send something else is to move on from the prompt that waits in the box.
    if (text && text !== draft().trim() && !store.getState().isSending) withdraw(pick)
    return attempt(text, () => deliver(text, source), source)
  }

  return {
    connection,
    store,
    setDraft,
    restore,
    withdraw,
    offer,
    attempt,
    send,
    /** Empties the draft, unless it has become something else. */
    clear(text: string): void {
      if (draft().trim() !== text) return
      drafts.markSent(key)
      show('')
    },
  }
}

export interface OpenThread extends ReturnType<typeof createComposer> {
  /** Says that it is on screen. Returns the way to say that it no longer is. */
  show(): (() => void) | undefined
}
