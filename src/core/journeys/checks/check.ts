import type { Address } from 'viem'
import type { ToolDescriptor } from '../../backend/backend.ts'
import type { CardSummary } from '../../review/card-summary.ts'
import type { Card } from '../../thread/cards.ts'
import type { Entry, ToolCall } from '../../thread/events.ts'
import type { Thread } from '../../thread/thread.ts'
import type { Gaps } from '../conduct/thread-findings.ts'
import type { JourneyChain, JourneySend } from '../journey-chain.ts'
import type { CheckResult } from '../run.ts'
import type { Answer } from './answer.ts'

/** What happened in one turn, or in the whole run. */
export interface Evidence {
  thread: Thread
  /** Every card of the thread as it stands. */
  cards: Card[]
  /** Those that were staged or requested in this stretch. */
  newCards: Card[]
  /** The words and risks of each new card, from before the wallet answered. */
  reviews: CardSummary[]
  entries: Entry[]
  gaps: Gaps
  /** The calls of the App and of its sub-agents. */
  tools: ToolCall[]
  titleOf(tool: ToolCall): string
  /** The tools that the App offers its model. Empty where the backend does not say. */
  listTools(): Promise<ToolDescriptor[]>
  stagedCount: number
  /** The cards whose requests were raised in this stretch. */
  requests: Card[]
  account: Address | undefined
  /** Absent when nothing could really be run, with the reason why. */
  onChain: { chain: JourneyChain; executions: JourneySend[] } | { whyNot: string }
}

export interface Judgement extends Pick<CheckResult, 'observed' | 'tools'> {
  holds: Answer
}

/** Adds the gap in the evidence to a judgement that it left open. */
export function unsure(judgement: Judgement, gap: string | undefined): Judgement {
  if (!gap || judgement.holds !== undefined) return judgement
  return { holds: undefined, observed: `${gap}. Seen: ${judgement.observed}` }
}

/** For a judgement that anything unseen could overturn. */
export function unless(gap: string | undefined, judgement: Judgement): Judgement {
  return gap ? unsure({ ...judgement, holds: undefined }, gap) : judgement
}

/** Judges a count of things seen, to which a gap in the evidence could add. */
export function counted(
  count: number,
  range: Range,
  gap: string | undefined,
  observed: string,
): Judgement {
  const holds = isWithin(count, range)
  const isSettled = range.max_count === undefined ? holds : count > range.max_count
  return unless(isSettled ? undefined : gap, { holds, observed })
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
