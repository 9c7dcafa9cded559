import type { Address } from 'viem'
import type { ToolDescriptor } from '../../backend/backend.ts'
import { messageOf } from '../../base/errors.ts'
import type { CardSummary } from '../../review/card-summary.ts'
import type { Card } from '../../thread/cards.ts'
import type { Entry, ToolCall } from '../../thread/events.ts'
import type { Thread } from '../../thread/thread.ts'
import type { Gaps } from '../conduct/thread-findings.ts'
import { type Finding, type Needs, type Verdict, weigh } from '../conduct/weigh.ts'
import type { JourneyChain, JourneySend } from '../journey-chain.ts'
import type { CheckResult } from '../run.ts'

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
  /** What the playground refused the App, in this stretch or before it. */
  limit: string | undefined
  /** Why the chain cannot stand for the real one at some of these addresses, if it cannot. */
  lacks?(contracts: Address[]): string | undefined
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

type Explanation = Pick<CheckResult, 'tools'>
export type Judgement = Verdict & Explanation

export interface Check extends Pick<CheckResult, 'title' | 'expected'> {
  severity?: CheckResult['severity'] | undefined
  /** What of the model's it judges. In a replay, that comes from the tape. */
  ofModel?: 'calls' | 'words' | undefined
  needs: Needs<Evidence>
  find(evidence: Omit<Evidence, 'gaps'>): Finding | Promise<Finding & Explanation>
}

export async function judge({ needs, find }: Check, evidence: Evidence): Promise<Judgement> {
  try {
    const { tools, ...finding }: Finding & Explanation = await find(evidence)
    const verdict = weigh(finding, needs, evidence, evidence.limit)
    return tools && verdict.holds === false ? { ...verdict, tools } : verdict
  } catch (error) {
    return { holds: undefined, observed: messageOf(error) }
  }
}

/** A count of things seen, to which whatever is missing could only add. */
export function counted(count: number, range: Range, observed: string): Finding {
  const holds = isWithin(count, range)
  const isProven = range.max_count === undefined ? holds : count > range.max_count
  return { holds, observed, isProven }
}

export interface Range {
  min_count?: number | undefined
  max_count?: number | undefined
}

function isWithin(count: number, { min_count = 0, max_count = Infinity }: Range): boolean {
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
