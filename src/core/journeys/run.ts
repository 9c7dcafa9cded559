import * as z from 'zod/mini'
import type { ErrorCode } from '../base/errors.ts'
import { timeSchema } from '../base/schemas.ts'
import { misfitSchema } from '../base/tapes.ts'
import { cardSummarySchema } from '../review/card-summary.ts'
import { threadEventSchema } from '../thread/events.ts'
import { modelUsageSchema } from '../thread/model/usage.ts'
import { protocols } from '../thread/protocols.ts'

const toolsSchema = z.array(z.object({ name: z.string(), description: z.string() }))

/** The tools that a check wanted, and those that the model called in their place. */
const toolComparisonSchema = z.object({ expected: toolsSchema, chosen: toolsSchema })
export type ToolComparison = z.infer<typeof toolComparisonSchema>

const checkSchema = z.object({
  /** The same in every run of one journey. */
  id: z.string(),
  title: z.string(),
  severity: z.enum(['required', 'warning']),
  /** Counting from 1. Absent for a check at the end. */
  turn: z.optional(z.number()),
  /** `warning` is a check of that severity that did not hold. `pending` shows only during a run. */
  status: z.enum(['pending', 'passed', 'failed', 'warning', 'not-evaluated']),
  expected: z.string(),
  observed: z.string(),
  /** On a tool check that did not hold, where the backend lists the App's tools. */
  tools: z.exactOptional(toolComparisonSchema),
  /** It judges the model's choices, which this run took from a tape. */
  restsOnTape: z.optional(z.boolean()),
})
export type CheckResult = z.infer<typeof checkSchema>

/** What was not measured is absent. */
const turnSchema = z.object({
  prompt: z.string(),
  /** The turn in the run's log, for opening its trace. */
  turnId: z.optional(z.string()),
  tools: z.array(z.string()),
  answer: z.string(),
  /** It ended on words of the App's. */
  isAnswered: z.optional(z.boolean()),
  durationMs: z.optional(z.number()),
  /** Absent where the reply did not stream. */
  firstWordMs: z.optional(z.number()),
  /** Absent where none was seen but some calls are hidden. */
  toolErrors: z.optional(z.number()),
})
export type TurnRecord = z.infer<typeof turnSchema>

/** A long text is cut, and ends in an ellipsis. One that the backend withheld is absent. */
const callSchema = z.object({
  name: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  args: z.optional(z.string()),
  result: z.optional(z.string()),
})
export type CallRecord = z.infer<typeof callSchema>

/** Of a run that was recorded or replayed. One with a misfit has not passed. */
const tapeFactsSchema = z.object({
  mode: z.enum(['record', 'replay']),
  model: z.optional(z.string()),
  recordedAt: z.string(),
  misfits: z.array(misfitSchema),
  /** What changed since the recording and went into a call, where only the checks judge it. */
  carried: z.optional(z.array(misfitSchema)),
  /** Records it again. */
  command: z.string(),
})

/** One run of one journey: plain data that holds no credential and no session id. */
export const runSchema = z.object({
  story: z.string(),
  app: z.string(),
  /** Absent where the backend names none. It reads `a → b` if it changed during the run. */
  release: z.optional(z.string()),
  model: z.optional(z.string()),
  protocol: z.enum(protocols),
  startedAt: timeSchema,
  durationMs: z.number(),
  /**
   * `unjudged`: nothing failed, but a required check could not be evaluated, or the tape does not fit.
   * `error`: the run could not take place, which says nothing about the App.
   */
  verdict: z.enum(['running', 'passed', 'failed', 'unjudged', 'error']),
  error: z.exactOptional(
    z.object({
      code: z.exactOptional(z.custom<ErrorCode>((code) => typeof code === 'string')),
      message: z.string(),
      hint: z.string(),
      detail: z.optional(z.string()),
    }),
  ),
  checks: z.array(checkSchema),
  turns: z.array(turnSchema),
  /** Tool errors and reverts. They show beside the verdict, whatever the journey checks. */
  problems: z.array(z.string()),
  /** Each card's words and risks, from before the wallet answered. Absent where none was taken. */
  reviews: z.exactOptional(z.array(cardSummarySchema)),
  toolCalls: z.number(),
  /** The first of them, once the run is over. */
  calls: z.optional(z.array(callSchema)),
  /** For each model. Only the sandbox can tell, and only of a builder's own App. */
  usage: z.optional(z.array(modelUsageSchema)),
  tape: z.optional(tapeFactsSchema),
  log: z.array(z.object({ receivedAt: timeSchema, events: z.array(threadEventSchema) })),
})
export type JourneyRun = z.infer<typeof runSchema>

export function verdictOf(checks: CheckResult[]): JourneyRun['verdict'] {
  const required = checks.filter(({ severity }) => severity === 'required')
  if (required.some(({ status }) => status === 'failed')) return 'failed'
  return required.every(({ status }) => status === 'passed') ? 'passed' : 'unjudged'
}
