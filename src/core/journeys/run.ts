import type { ErrorCode } from '../base/errors.ts'
import type { CardSummary } from '../review/card-summary.ts'
import type { LogChunk, ToolCall } from '../thread/events.ts'
import type { ModelUsage } from '../thread/model/usage.ts'
import type { Protocol } from '../thread/protocols.ts'

/** The tools that a check wanted, and those that the model called in their place. */
export type ToolComparison = Record<'expected' | 'chosen', { name: string; description: string }[]>

export interface CheckResult {
  /** The same in every run of one journey. */
  id: string
  title: string
  severity: 'required' | 'warning'
  /** Counting from 1. Absent for a check at the end. */
  turn: number | undefined
  /** `warning` is a check of that severity that did not hold. `pending` shows only during a run. */
  status: 'pending' | 'passed' | 'failed' | 'warning' | 'not-evaluated'
  expected: string
  observed: string
  /** On a tool check that did not hold, where the backend lists the App's tools. */
  tools?: ToolComparison
}

export interface TurnRecord {
  prompt: string
  /** The turn in the run's log, for opening its trace. */
  turnId: string | undefined
  tools: string[]
  answer: string
  /** It ended on words of the App's. This and what follows are absent from runs of earlier releases. */
  isAnswered?: boolean | undefined
  durationMs?: number | undefined
  /** Absent where the reply did not stream. */
  firstWordMs?: number | undefined
  /** Absent where none was seen but some calls are hidden. */
  toolErrors?: number | undefined
}

/** A long text is cut, and ends in an ellipsis. One that the backend withheld is absent. */
export interface CallRecord {
  name: string
  status: ToolCall['status']
  args?: string | undefined
  result?: string | undefined
}

/** One run of one journey: plain data that holds no credential and no session id. */
export interface JourneyRun {
  story: string
  app: string
  /** Absent where the backend names none. It reads `a → b` if it changed during the run. */
  release?: string | undefined
  model: string | undefined
  protocol: Protocol
  startedAt: number
  durationMs: number
  /**
   * `unjudged`: nothing failed, but a required check could not be evaluated.
   * `error`: the run could not take place, which says nothing about the App.
   */
  verdict: 'running' | 'passed' | 'failed' | 'unjudged' | 'error'
  error?: { code?: ErrorCode; message: string; hint: string; detail: string | undefined }
  checks: CheckResult[]
  turns: TurnRecord[]
  /** Tool errors and reverts. They show beside the verdict, whatever the journey checks. */
  problems: string[]
  /** Each card's words and risks, from before the wallet answered. Absent where none was taken. */
  reviews?: CardSummary[]
  toolCalls: number
  /** The first of them, once the run is over. */
  calls?: CallRecord[] | undefined
  /** For each model. Only the sandbox can tell, and only of a builder's own App. */
  usage?: ModelUsage[] | undefined
  log: LogChunk[]
}

export function verdictOf(checks: CheckResult[]): JourneyRun['verdict'] {
  const required = checks.filter(({ severity }) => severity === 'required')
  if (required.some(({ status }) => status === 'failed')) return 'failed'
  return required.every(({ status }) => status === 'passed') ? 'passed' : 'unjudged'
}
