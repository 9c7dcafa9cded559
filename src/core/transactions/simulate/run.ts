import { type Address, type Client, formatEther, type Hex } from 'viem'
import type { Batch, Call } from '../request.ts'
import type { ChainSimulation } from './chain-simulation.ts'

/** What the calldata names, so that it is followed even where no log mentions it. */
export interface Hints {
  tokens: Address[]
  allowances: { token: Address; spender: Address }[]
  nowMs: number
}

/** What every way of running a batch starts from. */
export interface RunContext {
  client: Client
  batch: Batch
  hints: Hints
  block: { number: bigint; timestamp: bigint }
  balance: bigint
}

export type Step = ChainSimulation['steps'][number]

/** The steps that passed, then the one that reverted, if any. */
export interface Run {
  steps: Step[]
  approximate: boolean
  note?: string | undefined
}

export interface Probe {
  to: Address
  data: Hex
}

/** One answer for each probe, at one point between the steps. */
export type Readings = readonly { ok: boolean; value: bigint }[]

export function revertedStep(reason: string, gasUsed?: bigint): Step {
  return { status: 'reverted', reason, gasUsed, changes: [], grants: [] }
}

/** Nodes refuse such a call instead of running it, so it has no revert data of its own. */
export function unaffordableStep({ value }: Call, balance: bigint): Step | undefined {
  if (value <= balance) return undefined
  const [sent, held] = [value, balance].map((amount) => formatEther(amount))
  return revertedStep(`it sends ${sent} of the native coin, and the account holds only ${held}`)
}
