import * as z from 'zod/mini'
import { hashSchema, hexSchema } from '../base/schemas.ts'
import { minedSchema } from './mined.ts'
import { differenceSchema, requestStepSchema } from './request.ts'

/** `commit/commit-record.ts` says what each means, and where a step may go from it. */
const stepStateSchema = z.enum([
  'untouched',
  'opening',
  'prompting',
  'unknown',
  'dismissed',
  'disowned',
  'pending',
  'unestablished',
  'confirmed',
  'signed',
  'reverted',
  'rejected',
  'cancelled',
  'replaced',
  'mismatched',
  'failed',
])
export type StepState = z.infer<typeof stepStateSchema>

/**
 * What the App has heard of a step. `sent` is its hash, `doubt` that it may have been paid, and
 * `skipped` that its turn never came. Some protocols have only `rejected` for whatever was not sent.
 */
const toldSchema = z.enum(['sent', 'signed', 'doubt', 'rejected', 'failed', 'skipped'])
export type Told = z.infer<typeof toldSchema>

const progressSchema = z.object({
  state: stepStateSchema,
  /** When the step entered this state. */
  since: z.optional(z.number()),
  attemptKey: z.optional(z.string()),
  attemptId: z.optional(z.string()),
  /** The account's next nonce and the chain's head before the prompt: where a search starts. */
  nonce: z.optional(z.number()),
  block: z.optional(z.number()),
  /** The nonce was read from the sent transaction, so another one mined with it replaced ours. */
  nonceSeen: z.optional(z.boolean()),
  /** The account's transactions below this nonce have been looked at, and are not this step. */
  searchedTo: z.optional(z.number()),
  /** Another transaction has used the nonce that it would have had. */
  nonceSpent: z.optional(z.boolean()),
  /** The wallet said that it sent nothing, and this is the state that its word alone gives. */
  refused: z.optional(z.enum(['rejected', 'failed'])),
  /** The account's next nonce after that refusal. It is absent until the chain has answered. */
  nonceAfter: z.optional(z.number()),
  /** It was taken for unsent or in doubt before its transaction turned up. */
  traced: z.optional(z.boolean()),
  /** By then the App had been told that it was not sent. */
  misreported: z.optional(z.boolean()),
  /** It went to the wallet with the rest of its batch, as one bundle that is all or nothing. */
  atomic: z.optional(z.boolean()),
  /** The backend granted one attempt for the whole batch, even if it then went one by one. */
  sharesAttempt: z.optional(z.boolean()),
  /** The wallet's id for that bundle. There is no hash until it is mined. */
  bundleId: z.optional(z.string()),
  /** The wallet passed it to a Safe, whose owners have yet to carry it out. */
  awaitsOwners: z.optional(z.boolean()),
  hash: z.optional(hashSchema),
  /** The chain has not known this hash for a while. */
  unseen: z.optional(z.boolean()),
  /** The wallet broadcast other bytes than it was given. */
  edited: z.optional(z.boolean()),
  /** What its receipt shows. A bundle's is on its first step. */
  mined: z.optional(minedSchema),
  /** Why it reverted, from running it again on its block. */
  revertReason: z.optional(z.string()),
  signature: z.optional(hexSchema),
  /** The wallet signed with a key that is not the account's. That signature is thrown away. */
  byAnotherKey: z.optional(z.boolean()),
  differences: z.optional(z.array(differenceSchema)),
  detail: z.optional(z.string()),
  told: z.optional(toldSchema),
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
  /** `sent` only once the App has heard something. It stays `none` if there was nothing to tell. */
  notice: z.enum(['none', 'due', 'sent', 'impossible']),
  /** Why the last report was `impossible`. */
  refusal: z.optional(
    z.object({
      message: z.string(),
      detail: z.optional(z.string()),
      /** The backend would not let us in, which says nothing of what an earlier try gave it. */
      lockedOut: z.optional(z.boolean()),
    }),
  ),
})
export type Outcome = z.infer<typeof outcomeSchema>
