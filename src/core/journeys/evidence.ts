import type { Card } from '../thread/cards.ts'
import type { ToolCall } from '../thread/events.ts'
import type { Thread } from '../thread/thread.ts'
import type { Evidence } from './checks/check.ts'
import { callTitles, entriesOf, gapsIn, limitIn, toolsIn } from './conduct/thread-findings.ts'
import { problemsIn } from './turn-problems.ts'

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
    limit: limitIn(all)?.text,
    tools: toolsIn(entries).filter(({ isSequel }) => !isSequel),
    titleOf: callTitles(all),
    stagedCount: thread.staged.size - mark.stageIds.size,
    requests: newCards.filter(({ request }) => request.length > 0),
  }
}

export function problemsOf(thread: Thread, cards: Card[]): string[] {
  return problemsIn(entriesOf(thread), cards).map(({ text }) => text)
}
