import type { ToolCall } from '../thread/events.ts'
import { type Thread, toolTitle } from '../thread/thread.ts'
import type { Card } from '../transactions/cards.ts'
import type { Evidence } from './checks/check.ts'
import { allTools } from './checks/final-checks.ts'

/** What a thread held at some moment. A protocol may go on in the same turn after a callback. */
export interface Mark {
  toolKeys: ReadonlySet<string>
  stagedCount: number
  requestIds: ReadonlySet<string>
}

export function markOf(thread: Thread): Mark {
  return {
    toolKeys: new Set(allTools(thread).map(({ key }) => key)),
    stagedCount: thread.staged.size,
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
): Omit<Evidence, 'account' | 'onChain' | 'reviews'> {
  return {
    thread,
    cards,
    tools: allTools(thread).filter((tool) => isOwnCall(tool) && !mark.toolKeys.has(tool.key)),
    stagedCount: thread.staged.size - mark.stagedCount,
    requests: cards.filter(
      ({ request: [first] }) => first && !mark.requestIds.has(first.requestId),
    ),
  }
}

export function problemsOf(thread: Thread, cards: Card[]): string[] {
  const entries = [...thread.turns.values()].flatMap((turn) => turn.entries)
  return [
    ...entries.flatMap((entry) => {
      if (entry.type === 'message')
        return entry.sender === 'error' ? `The backend reported: ${entry.text}` : []
      if (entry.type !== 'tool') return []
      if (entry.error) return `${toolTitle(entry)} failed: ${entry.error}`
      return entry.revert ? `${toolTitle(entry)} reverted: ${entry.revert}` : []
    }),
    ...cards.flatMap(({ blockedBy }) => (blockedBy ? `Blocked: ${blockedBy}` : [])),
  ]
}
