import type { Card } from '../thread/cards.ts'
import type { ToolCall } from '../thread/events.ts'
import { textOutsideChat } from '../thread/model-failure.ts'
import type { Thread } from '../thread/thread.ts'
import type { Evidence } from './checks/check.ts'
import { callTitles, entriesOf, gapsIn, toolsIn, troublesIn } from './conduct/thread-findings.ts'

/** What a thread held at some moment. A protocol may go on in the same turn after a callback. */
export interface Mark {
  entryKeys: ReadonlySet<string>
  stageIds: ReadonlySet<string>
  requestIds: ReadonlySet<string>
}

export function markOf(thread: Thread): Mark {
  return {
    entryKeys: new Set(entriesOf(thread).map(({ key }) => key)),
    stageIds: new Set(thread.staged.keys()),
    requestIds: new Set([...thread.steps.values()].map(({ requestId }) => requestId)),
  }
}

export function isOwnCall({ parent, isSequel }: ToolCall): boolean {
  return !parent && !isSequel
}

export function since(
  mark: Mark,
  thread: Thread,
  cards: Card[],
): Omit<Evidence, 'account' | 'onChain' | 'reviews' | 'listTools'> {
  const all = entriesOf(thread)
  const entries = all.filter(({ key }) => !mark.entryKeys.has(key))
  const newCards = cards.filter(({ request: [first], stageIds }) =>
    first ? !mark.requestIds.has(first.requestId) : stageIds.some((id) => !mark.stageIds.has(id)),
  )
  return {
    thread,
    cards,
    newCards,
    entries,
    gaps: gapsIn(entries),
    tools: toolsIn(entries).filter(({ isSequel }) => !isSequel),
    titleOf: callTitles(all),
    stagedCount: thread.staged.size - mark.stageIds.size,
    requests: newCards.filter(({ request }) => request.length > 0),
  }
}

export function problemsOf(thread: Thread, cards: Card[]): string[] {
  const entries = entriesOf(thread)
  const titleOf = callTitles(entries)
  const failures = new Map(
    troublesIn(entries).flatMap(({ key, isCertain, text }) => (isCertain ? [[key, text]] : [])),
  )
  return [
    ...entries.flatMap((entry) => {
      if (entry.type === 'message')
        return entry.sender === 'error' ? `The backend reported: ${textOutsideChat(entry)}` : []
      if (entry.type === 'raw') return entry.malformed ? 'An event could not be read.' : []
      const revert = entry.type === 'tool' && entry.revert
      return failures.get(entry.key) ?? (revert ? `${titleOf(entry)} reverted: ${revert}` : [])
    }),
    ...cards.flatMap(({ blockedBy }) => (blockedBy ? `Blocked: ${blockedBy}` : [])),
  ]
}
