import type { LiveText } from './events.ts'
import { activeTurn, answerOf, type Thread } from './thread.ts'

export type LiveTexts = ReadonlyMap<string, LiveText>

/** Live text is worth showing until the thread holds what it was leading up to. */
function isSuperseded(liveText: LiveText, thread: Thread): boolean {
  const turn = thread.turns.get(liveText.turnId)
  if (!turn) return false
  if ((activeTurn(thread) ?? turn) !== turn && turn.state !== undefined) return true
  if (turn.state === 'interrupted' || turn.state === 'failed') return true
  if (turn.state === 'complete' && answerOf(turn)) return true
  return turn.entries.some(
    (entry) =>
      entry.type === 'message' &&
      !entry.streaming &&
      (entry.key === liveText.key || entry.endsDrafts),
  )
}

export function acceptLiveText(
  liveTexts: LiveTexts,
  liveText: LiveText,
  thread: Thread,
): LiveTexts {
  const isStale = liveText.revision <= (liveTexts.get(liveText.key)?.revision ?? -1)
  if (isStale || isSuperseded(liveText, thread)) return liveTexts
  return new Map(liveTexts).set(liveText.key, liveText)
}

export function pruneLiveTexts(liveTexts: LiveTexts, thread: Thread): LiveTexts {
  const live = [...liveTexts].filter(([, liveText]) => !isSuperseded(liveText, thread))
  return live.length === liveTexts.size ? liveTexts : new Map(live)
}
