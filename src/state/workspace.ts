import { createContext, use } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { createStore } from 'zustand/vanilla'
import type { Backend } from '#core/backend/backend.ts'
import type { Conversation, ConversationState } from '#core/thread/conversation.ts'
import { emptyThread } from '#core/thread/thread.ts'
import type { Connection } from './connections/connection.ts'
import { useShown } from './shown.ts'
import type { ThreadInfo } from './storage/database.ts'
import type { OpenThread, ThreadState } from './threads/composer.ts'

/** What is on screen: a backend, an App, and a thread. */
export interface Workspace {
  backendUrl: string
  connection: Connection
  /** The App's name or id, as chosen or typed. */
  app: string
  /** Of the thread, or else as detected. Absent until the backend has answered. */
  backend: Backend | undefined
  thread: OpenThread
  /** Absent until the thread's first message. */
  info: ThreadInfo | undefined
  /** Absent while the thread loads. */
  conversation: Conversation | undefined
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined)

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext)
  if (!workspace) throw new Error('There is no workspace above this component.')
  return workspace
}

export function useThread<Part>(select: (state: ThreadState) => Part): Part {
  return useStore(useWorkspace().thread.store, select)
}

/** It never changes. */
const noConversation = createStore<ConversationState>(() => ({
  thread: emptyThread,
  liveTexts: new Map(),
  cursor: undefined,
  outgoing: undefined,
  link: { state: 'idle' },
}))

export function useConversation<Part>(select: (state: ConversationState) => Part): Part {
  return useStore(useShown().conversation?.store ?? noConversation, select)
}

/** All that cards are made of. It keeps its identity while only messages change. */
export function useCardTables() {
  return useConversation(
    useShallow(({ thread: { staged, steps, simulations, outcomes } }) => ({
      staged,
      steps,
      simulations,
      outcomes,
    })),
  )
}
