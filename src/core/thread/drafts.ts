import type { Draft } from './events.ts'
import { activeTurn, answerOf, type Thread } from './thread.ts'

export type Drafts = ReadonlyMap<string, Draft>

/** Live text is worth showing until the thread holds what it was leading up to. */
function isSuperseded(draft: Draft, thread: Thread): boolean {
  const turn = thread.turns.get(draft.turnId)
  if (!turn) return false
  if ((activeTurn(thread) ?? turn) !== turn && turn.state !== undefined) return true
  if (turn.state === 'interrupted' || turn.state === 'failed') return true
  if (turn.state === 'complete' && answerOf(turn)) return true
  return turn.entries.some(
    (entry) =>
      entry.type === 'message' && !entry.streaming && (entry.key === draft.key || entry.endsDrafts),
  )
}

export function acceptDraft(drafts: Drafts, draft: Draft, thread: Thread): Drafts {
  const isStale = draft.revision <= (drafts.get(draft.key)?.revision ?? -1)
  if (isStale || isSuperseded(draft, thread)) return drafts
  return new Map(drafts).set(draft.key, draft)
}

export function pruneDrafts(drafts: Drafts, thread: Thread): Drafts {
  const live = [...drafts].filter(([, draft]) => !isSuperseded(draft, thread))
  return live.length === drafts.size ? drafts : new Map(live)
}
