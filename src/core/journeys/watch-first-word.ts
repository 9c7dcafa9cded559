import type { Conversation } from '../thread/conversation.ts'
import { entriesOf } from './conduct/thread-findings.ts'

/**
 * Times the App's first word in the coming turn, and gives that time when asked to stop. Text that
 * first shows finished tells when it ended and not when it began, so it gives no time.
 */
export function watchFirstWord({ store }: Conversation): () => number | undefined {
  const startedAt = Date.now()
  const earlier = new Set(entriesOf(store.getState().thread).map(({ key }) => key))
  let firstWordMs: number | undefined
  const stop = store.subscribe(({ thread, liveTexts }) => {
    const said = entriesOf(thread)
      .filter((entry) => entry.type === 'message')
      .find(({ key, sender, text }) => sender === 'agent' && !earlier.has(key) && text.trim())
    if (!said && ![...liveTexts.values()].some(({ text }) => text.trim())) return
    if (!said || said.streaming) firstWordMs = Date.now() - startedAt
    stop()
  })
  return () => {
    stop()
    return firstWordMs
  }
}
