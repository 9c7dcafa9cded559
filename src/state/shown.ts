import { createContext, use } from 'react'
import type { Conversation } from '#core/thread/conversation.ts'
import type { Recording } from '#core/thread/recording/recording.ts'

/** All that reading a thread needs. A saved web page has this, and no playground or workspace. */
export interface Shown {
  /** Absent while the thread loads. */
  conversation: Conversation | undefined
  /** Set in a replay, where nothing can be sent or signed. */
  recording?: Recording
  /** It is before people who do not build Apps, with no developer tab to open. */
  isPlain: boolean
}

export const ShownContext = createContext<Shown>({ conversation: undefined, isPlain: false })

export const useShown = () => use(ShownContext)
