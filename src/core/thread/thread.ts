import type { Descriptions } from './description.ts'
import type { Entry, Message, Staged, ToolCall, TurnState } from './events.ts'
import type { Facts } from './facts.ts'
import type { Outcome } from './outcome.ts'
import type { RequestStep } from './request.ts'
import type { Simulation } from './simulation.ts'

/** When the backend reported an entry or, with no key, the turn's own state. By its own clock. */
export interface Moment {
  at: number
  key?: string
  state?: TurnState | ToolCall['status'] | undefined
}

export interface Turn {
  id: string
  /** Absent until the backend has said, which for old history is never. */
  state?: TurnState | undefined
  cause?: string | undefined
  /** By this machine's clock, so that elapsed time does not depend on the backend's. */
  startedAt: number
  endedAt?: number | undefined
  entries: readonly Entry[]
  /** Absent where the protocol gives no times. */
  moments?: readonly Moment[]
}

export interface StagedItem extends Staged {
  turnId: string | undefined
  /** How many steps the thread held when this first came. */
  stepsBefore?: number
  fate?: 'requested' | 'discarded'
}

/** Immutable. Parts that an event does not touch keep their identity, so views can memoise. */
export interface Thread {
  title: string | undefined
  turns: ReadonlyMap<string, Turn>
  staged: ReadonlyMap<string, StagedItem>
  steps: ReadonlyMap<string, RequestStep>
  /** By `simulationKey`. */
  simulations: ReadonlyMap<string, Simulation>
  /** By chain id. They are logged so that a card reads the same once its chain is out of reach. */
  facts: ReadonlyMap<string, Facts>
  /** What ERC-7730 descriptors said. Logged for the same reason as the facts. */
  descriptions: Descriptions
  /** By request id. */
  outcomes: ReadonlyMap<string, Outcome>
}

export const emptyThread: Thread = {
  title: undefined,
  turns: new Map(),
  staged: new Map(),
  steps: new Map(),
  simulations: new Map(),
  facts: new Map(),
  descriptions: new Map(),
  outcomes: new Map(),
}

export function simulationKey(cardKey: string, fingerprint: string): string {
  return `${cardKey} ${fingerprint}`
}

export function isActive(turn: Turn): boolean {
  return turn.state === 'running' || turn.state === 'waiting'
}

/** Views ask on every streamed update, and live text leaves the turns as they were. */
const activeTurns = new WeakMap<Thread['turns'], Turn | undefined>()

/**
 * The turn that the App is working on. A backend runs one at a time, so an earlier turn whose end
 * never arrived does not count.
 */
export function activeTurn({ turns }: Thread): Turn | undefined {
  if (!activeTurns.has(turns)) {
    const latest = [...turns.values()].findLast((turn) => turn.state !== undefined)
    activeTurns.set(turns, latest && isActive(latest) ? latest : undefined)
  }
  return activeTurns.get(turns)
}

export function promptOf(turn: Turn): Message | undefined {
  return turn.entries.find(
    (entry): entry is Message => entry.type === 'message' && entry.sender === 'user',
  )
}

/** The App's closing words: finished text with no call of its own after it. */
export function answerOf(turn: Turn): Message | undefined {
  const last = turn.entries.findLast((entry) =>
    entry.type === 'message' ? entry.sender === 'agent' : entry.type === 'tool' && !entry.parent,
  )
  return last?.type === 'message' && !last.streaming ? last : undefined
}

export function toolTitle(tool: ToolCall): string {
  return tool.name ?? tool.label ?? 'Tool call'
}
