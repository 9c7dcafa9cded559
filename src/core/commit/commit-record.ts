import type { Hash } from 'viem'
import type { Outcome, Progress, RecordStep, StepState, Told } from '../thread/outcome.ts'
import type { Protocol } from '../thread/protocols.ts'
import type { Payload } from '../thread/request.ts'
import type { AppTarget } from '../thread/session.ts'

/**
 * The commit state machine: where a step may go from each state. Once the wallet may have sent a
 * step, no state leads back to `prompting`, which is why none can be sent twice.
 */
const transitions: Record<StepState, StepState[]> = {
  untouched: ['opening'],
  /** Asking the backend for leave to open the wallet. Nothing can have been sent. */
  opening: ['untouched', 'prompting', 'mismatched', 'failed'],
  /** It goes back only when the wallet answers that it takes no bundles, and so has sent nothing. */
  prompting: ['pending', 'signed', 'rejected', 'unknown', 'failed', 'opening', 'untouched'],
  /** The wallet failed or the page closed mid-prompt, so it may have been sent. */
  unknown: ['unknown', 'pending', 'dismissed', 'disowned', 'rejected', 'failed'],
  /** The user stopped waiting. A prompt outlives that, so it may still turn up. */
  dismissed: ['dismissed', 'pending', 'disowned'],
  /** The user says that they rejected it in the wallet. The chain has the last word. */
  disowned: ['disowned', 'pending'],
  /** A wallet can send a transaction and then say that it did not, so these two may yet move. */
  rejected: ['rejected', 'unknown', 'pending'],
  failed: ['failed', 'unknown', 'pending'],
  // biome-ignore format: one row to a state
  pending: ['pending', 'confirmed', 'reverted', 'unestablished', 'cancelled', 'replaced', 'mismatched', 'failed', 'unknown'],
  /** It was mined, but what happened inside cannot be established. It counts as possibly paid. */
  unestablished: [],
  confirmed: [],
  signed: [],
  reverted: [],
  cancelled: [],
  replaced: [],
  mismatched: [],
}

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
  /** Which run of that chain. A restart brings an empty one, with the same id and address. */
  chainInstance?: string | undefined
}

/** Chains that do not say which instance they are must be taken for the same. */
export function areOtherChains(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && one !== other
}

export interface CommitRecord extends Outcome {
  key: string
  origin: RequestOrigin
  /** How it stood at its longest-lasting revisions, and when. A recording's timing comes from this. */
  trail?: (Omit<Outcome, 'requestId' | 'steps'> & { at: number; progress: Progress[] })[]
}

export function recordKey({ backendUrl, sessionId }: RequestOrigin, requestId: string): string {
  return JSON.stringify([backendUrl, sessionId, requestId])
}

const unreportable: StepState[] = ['untouched', 'opening', 'prompting', 'unknown', 'dismissed']

const unanswered: StepState[] = ['unknown', 'dismissed', 'disowned', 'rejected', 'failed']

/** Moves one step along, and marks the App as owed a report when there is news for it. */
export function advance(record: CommitRecord, index: number, next: Progress): CommitRecord {
  const step = record.steps[index]
  const allowed: readonly StepState[] = step ? transitions[step.progress.state] : []
  if (!step || !allowed.includes(next.state)) {
    throw new Error(`Step ${index} cannot go from ${step?.progress.state} to ${next.state}.`)
  }
  const progress = next.state === 'untouched' ? next : { ...step.progress, ...next }
  if (next.state === 'pending' && unanswered.includes(step.progress.state)) {
    progress.traced = true
    if (progress.told === 'rejected' || progress.told === 'failed') progress.misreported = true
  }
  const changed = progress.state !== step.progress.state || progress.hash !== step.progress.hash
  // The hash that the App heard is no longer this step's.
  if (progress.told === 'sent' && progress.hash !== step.progress.hash) delete progress.told
  return {
    ...record,
    steps: record.steps.with(index, { ...step, progress }),
    notice: changed && !unreportable.includes(next.state) ? 'due' : record.notice,
  }
}

/** Notes what a report told the App. It counts as notified only if it heard the latest news. */
export function withTold(record: CommitRecord, told: (Told | undefined)[]): CommitRecord {
  const steps = record.steps.map((step, index) =>
    told[index] && told[index] !== step.progress.told
      ? { ...step, progress: { ...step.progress, told: told[index] } }
      : step,
  )
  const latest = record.declined
    ? steps.findIndex((step) => !hasLanded(step))
    : steps.findLastIndex(({ progress }) => !unreportable.includes(progress.state))
  return { ...record, steps, notice: told[latest] ? 'sent' : 'none' }
}

/**
 * Adds what one tab could not save to a record that another has carried on with. Only a wallet's
 * answer is taken over: the rest may be out of date, and can be learnt again.
 */
export function withAnswersOf(unsaved: CommitRecord, stored: CommitRecord): CommitRecord {
  const unheard: StepState[] = ['prompting', 'unknown', 'dismissed', 'disowned']
  let merged = { ...stored, revision: Math.max(unsaved.revision, stored.revision) }
  for (const [index, step] of unsaved.steps.entries()) {
    const held = stored.steps[index]?.progress
    if (!held || held.refused || !unheard.includes(held.state)) continue
    if (held.attemptKey !== step.progress.attemptKey) continue
    if ([...unreportable, 'disowned'].includes(step.progress.state)) continue
    const progress = {
      ...step.progress,
      traced: held.state !== 'prompting' && !step.progress.refused,
    }
    merged = { ...merged, steps: merged.steps.with(index, { ...step, progress }), notice: 'due' }
  }
  return merged
}

export function isInFlight({ progress }: RecordStep): boolean {
  return ['opening', 'prompting', 'unknown', 'pending'].includes(progress.state)
}

/** Whether a step ended without landing, which ends its batch too. */
export function fellShort({ progress: { state } }: RecordStep): boolean {
  if (['disowned', 'rejected', 'failed'].includes(state)) return true
  return transitions[state].length === 0 && !['confirmed', 'signed'].includes(state)
}

export function hasLanded({ request, progress: { state } }: RecordStep): boolean {
  return state === 'untouched'
    ? request.state === 'confirmed'
    : ['confirmed', 'signed'].includes(state)
}

/** All that was sent or signed with success, oldest first. */
export function landedPayloads(records: CommitRecord[]): Payload[] {
  return records
    .flatMap(({ steps }) => steps.filter(hasLanded))
    .sort((a, b) => (a.progress.since ?? 0) - (b.progress.since ?? 0))
    .map(({ request }) => request.payload)
}

export function mayHaveLanded({ progress: { state, hash } }: RecordStep): boolean {
  if (state === 'mismatched') return hash !== undefined
  return ![
    'untouched',
    'rejected',
    'disowned',
    'failed',
    'reverted',
    'cancelled',
    'replaced',
  ].includes(state)
}

/**
 * The hash of the step's own transaction. A cancel or another call that took its nonce has a
 * receipt that says success, so that hash is no proof.
 */
export function sentHashOf({ progress: { state, hash } }: RecordStep): Hash | undefined {
  return state === 'cancelled' || state === 'replaced' ? undefined : hash
}

/** Whether a step's fate is open, though nothing shows that it was sent. */
export function isInDoubt({ progress: { state, unseen } }: RecordStep): boolean {
  return state === 'pending' ? !!unseen : ['unknown', 'dismissed', 'disowned'].includes(state)
}

/** Whether it counts as unsent on the wallet's word, which the chain may yet overturn. */
export function isRefused({ state, refused }: Progress): boolean {
  return state === refused
}

/** A refusal that has not been held against the account's nonce. */
export function isUnchecked(progress: Progress): boolean {
  return isRefused(progress) && progress.nonceAfter === undefined
}

/** Whether nothing more will be sent for this request. */
export function hasEnded({ steps, declined }: Outcome): boolean {
  const isGivenUp = (step: RecordStep) => fellShort(step) || step.progress.state === 'dismissed'
  if (steps.some(isInFlight)) return false
  return declined || steps.some(isGivenUp) || steps.every(hasLanded)
}

/** Why a request did not go through, in words for the App. */
export function shortfallOf({ steps }: Outcome): string {
  const { state, hash, bundleId, byAnotherKey } =
    steps.find((step) => !hasLanded(step))?.progress ?? {}
  if (byAnotherKey) return "The wallet signed with a key that is not the account's"
  const mayBePaid = 'It may have been paid, so do not retry without checking the chain'
  const reasons: Partial<Record<StepState, string>> = {
    untouched: 'Rejected by the user',
    rejected: 'Rejected by the user in the wallet',
    disowned: 'Rejected by the user in the wallet',
    reverted: 'The transaction reverted',
    cancelled: 'Cancelled in the wallet',
    replaced: 'Replaced by another transaction in the wallet',
    mismatched: hash
      ? `It was mined as ${hash}, but differed from what the user reviewed. ${mayBePaid}`
      : 'The transaction differed from the one that the user reviewed',
    unestablished: `It was mined as ${hash}, but what it did could not be established. ${mayBePaid}`,
    failed: bundleId ? 'The wallet did not submit it' : 'It failed before anything was sent',
    dismissed:
      'The outcome is unknown. It may have been sent, so do not retry without checking the chain',
  }
  return reasons[state ?? 'failed'] ?? 'Its outcome is not known yet'
}

/** Whether the record still needs checking or reporting. */
export function isUnfinished(outcome: Outcome): boolean {
  return outcome.running || outcome.notice === 'due' || outcome.steps.some(isInFlight)
}
