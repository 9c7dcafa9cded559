import * as z from 'zod/mini'
import type { AppTarget } from '../backend/apps.ts'
import type { Protocol } from '../backend/protocols.ts'
import { hashSchema, hexSchema } from '../schemas.ts'
import { differenceSchema, requestStepSchema } from './request.ts'

/**
 * The commit state machine: where a step may go from each state. No state leads back to
 * `prompting`, which is why no step can reach the wallet twice.
 */
const transitions = {
  untouched: ['opening'],
  /** Asking the backend for leave to open the wallet. Nothing can have been sent. */
  opening: ['untouched', 'prompting', 'mismatched', 'failed'],
  prompting: ['pending', 'signed', 'rejected', 'unknown', 'failed'],
  /** The wallet failed or the page closed mid-prompt, so it may have been sent. */
  unknown: ['pending', 'dismissed'],
  pending: ['pending', 'confirmed', 'reverted', 'cancelled', 'replaced', 'mismatched', 'unknown'],
  confirmed: [],
  signed: [],
  reverted: [],
  rejected: [],
  cancelled: [],
  replaced: [],
  mismatched: [],
  failed: [],
  dismissed: [],
} as const

export type StepState = keyof typeof transitions

const progressSchema = z.object({
  state: z.enum(Object.keys(transitions) as [StepState]),
  /** When the step entered this state. */
  since: z.optional(z.number()),
  attemptKey: z.optional(z.string()),
  attemptId: z.optional(z.string()),
  /** The account's next nonce and the chain's head before the prompt: where a search starts. */
  nonce: z.optional(z.number()),
  block: z.optional(z.number()),
  /** The nonce was read from the sent transaction, so another one mined with it replaced ours. */
  nonceSeen: z.optional(z.boolean()),
  hash: z.optional(hashSchema),
  /** The chain has not known this hash for a while. */
  unseen: z.optional(z.boolean()),
  signature: z.optional(hexSchema),
  differences: z.optional(z.array(differenceSchema)),
  detail: z.optional(z.string()),
})
export type Progress = z.infer<typeof progressSchema>

const recordStepSchema = z.object({ request: requestStepSchema, progress: progressSchema })
export type RecordStep = z.infer<typeof recordStepSchema>

/** What this browser did about one wallet request. */
export const outcomeSchema = z.object({
  requestId: z.string(),
  revision: z.number(),
  steps: z.array(recordStepSchema),
  /** A click on Commit is being carried out. */
  running: z.boolean(),
  /** The user rejected whatever had not been sent. */
  declined: z.boolean(),
  notice: z.enum(['none', 'due', 'sent', 'impossible']),
})
export type Outcome = z.infer<typeof outcomeSchema>

/** Where a request came from: enough to report on it after its thread is deleted. */
export interface RequestOrigin {
  backendUrl: string
  protocol: Protocol
  app?: AppTarget | undefined
  threadId: string
  sessionId: string
  ownerId: string
  /** It is for a fork, and has nothing to do with the real chain of the same id. */
  fork?: boolean | undefined
  /** The local chain that it was sent to, which may share its id with another. */
  rpcUrl?: string | undefined
}

export interface CommitRecord extends Outcome {
  key: string
  origin: RequestOrigin
  /** How it stood at each revision, and when. A recording's timing comes from this. */
  trail?: (Omit<Outcome, 'requestId' | 'steps'> & { at: number; progress: Progress[] })[]
}

export function recordKey({ backendUrl, sessionId }: RequestOrigin, requestId: string): string {
  return JSON.stringify([backendUrl, sessionId, requestId])
}

const unreportable: StepState[] = ['untouched', 'opening', 'prompting', 'unknown', 'dismissed']

/** Moves one step along, and marks the App as owed a report when there is news for it. */
export function advance(record: CommitRecord, index: number, next: Progress): CommitRecord {
  const step = record.steps[index]
  const allowed: readonly StepState[] = step ? transitions[step.progress.state] : []
  if (!step || !allowed.includes(next.state)) {
    throw new Error(`Step ${index} cannot go from ${step?.progress.state} to ${next.state}.`)
  }
  const progress = next.state === 'untouched' ? next : { ...step.progress, ...next }
  const changed = progress.state !== step.progress.state || progress.hash !== step.progress.hash
  return {
    ...record,
    steps: record.steps.with(index, { ...step, progress }),
    notice: changed && !unreportable.includes(next.state) ? 'due' : record.notice,
  }
}

/**
 * Adds what one tab could not save to a record that another has carried on with. Only a wallet's
 * answer is taken over: the rest may be out of date, and can be learnt again.
 */
export function withAnswersOf(unsaved: CommitRecord, stored: CommitRecord): CommitRecord {
  const unanswered: StepState[] = ['prompting', 'unknown', 'dismissed']
  let merged = { ...stored, revision: Math.max(unsaved.revision, stored.revision) }
  for (const [index, step] of unsaved.steps.entries()) {
    const held = stored.steps[index]?.progress
    if (!held || !unanswered.includes(held.state)) continue
    if (held.attemptKey !== step.progress.attemptKey) continue
    if (unreportable.includes(step.progress.state)) continue
    merged = { ...merged, steps: merged.steps.with(index, step), notice: 'due' }
  }
  return merged
}

export function isInFlight({ progress }: RecordStep): boolean {
  return ['opening', 'prompting', 'unknown', 'pending'].includes(progress.state)
}

/** Whether a step ended without landing, which ends its batch too. */
export function fellShort({ progress: { state } }: RecordStep): boolean {
  return transitions[state].length === 0 && !['confirmed', 'signed', 'dismissed'].includes(state)
}

export function hasLanded({ request, progress: { state } }: RecordStep): boolean {
  return state === 'untouched'
    ? request.state === 'confirmed'
    : ['confirmed', 'signed'].includes(state)
}

export function mayHaveLanded({ progress: { state, hash } }: RecordStep): boolean {
  if (state === 'mismatched') return hash !== undefined
  return !['untouched', 'rejected', 'failed', 'reverted', 'cancelled', 'replaced'].includes(state)
}

/** Whether nothing more will be sent for this request. */
export function hasEnded({ steps, declined }: Outcome): boolean {
  const isGivenUp = (step: RecordStep) => fellShort(step) || step.progress.state === 'dismissed'
  return declined || steps.some(isGivenUp) || steps.every(hasLanded)
}

/** Why a request did not go through, in words for the App. */
export function shortfallOf({ steps }: Outcome): string {
  const { state } = steps.find((step) => !hasLanded(step))?.progress ?? {}
  const reasons: Partial<Record<StepState, string>> = {
    untouched: 'Rejected by the user',
    rejected: 'Rejected by the user in the wallet',
    reverted: 'The transaction reverted',
    cancelled: 'Cancelled in the wallet',
    replaced: 'Replaced by another transaction in the wallet',
    mismatched: 'The transaction differed from the one that the user reviewed',
    dismissed:
      'The outcome is unknown. It may have been sent, so do not retry without checking the chain',
  }
  return reasons[state ?? 'failed'] ?? 'It never reached the wallet'
}

/** Whether the record still needs checking or reporting. */
export function isUnfinished(outcome: Outcome): boolean {
  return outcome.running || outcome.notice === 'due' || outcome.steps.some(isInFlight)
}
