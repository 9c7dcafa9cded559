import type { Address } from 'viem'
import type { ToolCall } from '../../thread/events.ts'
import type { Thread } from '../../thread/thread.ts'
import type { CardSummary } from '../../transactions/card-summary.ts'
import type { Card } from '../../transactions/cards.ts'
import type { Execution, JourneyChain } from '../journey-chain.ts'
import type { CheckResult } from '../run.ts'
import type { Answer } from './answer.ts'

/** What happened in one turn, or in the whole run. */
export interface Evidence {
  thread: Thread
  /** Every card of the thread as it stands. */
  cards: Card[]
  /** The words and risks of each of those, from before the wallet answered. */
  reviews: CardSummary[]
  /** The App's own calls. Those of its sub-agents do not show on every protocol. */
  tools: ToolCall[]
  stagedCount: number
  /** The cards whose requests were raised in this stretch. */
  requests: Card[]
  account: Address | undefined
  /** Absent when nothing could really be run, with the reason why. */
  onChain: { chain: JourneyChain; executions: Execution[] } | { whyNot: string }
}

export interface Judgement {
  holds: Answer
  observed: string
}

export interface Check extends Pick<CheckResult, 'title' | 'expected'> {
  severity?: CheckResult['severity'] | undefined
  judge(evidence: Evidence): Judgement | Promise<Judgement>
}

export interface Range {
  min_count?: number | undefined
  max_count?: number | undefined
}

export function isWithin(count: number, { min_count = 0, max_count = Infinity }: Range): boolean {
  return count >= min_count && count <= max_count
}

export function rangeText({ min_count: min, max_count: max }: Range): string {
  if (min === max) return `exactly ${min}`
  return [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`]
    .filter(Boolean)
    .join(' and ')
}

/** With no bounds given, a check that counts wants one or more. */
export function orAtLeastOne(range: Range): Range {
  return range.min_count === undefined && range.max_count === undefined ? { min_count: 1 } : range
}
