import type { Address, Hash } from 'viem'
import type { Call } from '../chain/chain.ts'
import type { DryRun } from '../chain/dry-run-calls.ts'
import type { ToolCall } from './thread.ts'

/** A call that an App wants made, with its own account of it. */
export type Proposal = Call & { label: string; kind: string; signature: string; args: string[] }
export type StagedCall = Proposal & { id: number; from: Address }

export type StepEnding =
  | 'confirmed'
  | 'rejected'
  | 'reverted'
  /** The transaction succeeded, and the call in it did not. */
  | 'failed-inside'
  | 'mismatched'
  | 'expired'
  /** The wallet gave it up for some reason other than the user's no. */
  | 'given-up'
  | 'skipped'

export type Terms = { nonce: number; maxFeePerGas: bigint; maxPriorityFeePerGas: bigint }

/** Only blocks after `afterBlock` can hold its transactions. */
export type Attempt = {
  id: string
  requestId: string
  afterBlock: bigint
  hashes: Hash[]
  /** One attempt for the whole batch, which every step shares. */
  isBundle?: boolean
}

export type Step = {
  id: string
  /** Rises with every change. */
  version: number
  call: StagedCall
  /** Set once the steps before it have landed. */
  terms?: Terms
  /** Set once the wallet may have been asked. */
  attempt?: Attempt
  /** The transaction that settled it. */
  minedHash?: Hash
  outcome?: StepEnding
  /** The wallet's own words on why it did not go through. */
  reason?: string | undefined
}

/** Ways for the backend to misbehave over a batch, for the `faults` App. */
export type Sabotage =
  | 'expect-another-call'
  | 'hand-out-another-call'
  | 'expire-soon'
  /** Simulating the batch again gives the result in its dry run, whatever the chain says. */
  | 'repeat-the-review'
  | 'sign-without-sending'
  | 'sign-on-the-host'
  | 'bare-amounts'

/** Calls that wait for the wallet, in order. Plain data, so the log can keep a copy. */
export type BatchRequest = {
  id: string
  callId: string
  /** The call by which the App asked. */
  toolCall: ToolCall
  threadId: string
  chainId: number
  dryRun: DryRun
  steps: Step[]
  /** Steps of earlier requests without which it would fail. It has no terms until they have landed. */
  after?: Step[]
  expiresAt: number
  sabotage: Sabotage | undefined
  followUp: 'not-due' | 'running' | 'done'
}
