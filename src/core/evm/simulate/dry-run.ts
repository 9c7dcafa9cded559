import { type Address, type Client, formatEther, type Hex, zeroHash } from 'viem'
import type { ChainSimulation } from '../../thread/chain-simulation.ts'
import type { Batch, Call } from '../../thread/request.ts'
import type { Revert } from '../revert-reason.ts'

/** What the calldata names, so that it is followed even where no log mentions it. */
export interface Hints {
  tokens: Address[]
  allowances: { token: Address; spender: Address }[]
  nowMs: number
  /** The block of the last step that landed. An older one would not show its effects. */
  notBefore?: number | undefined
  /** How many of the first steps get their data fee read, at a request each. All, unless given. */
  pricedSteps?: number | undefined
}

/** What every way of running a batch starts from. */
export interface DryRunContext {
  client: Client
  batch: Batch
  hints: Hints
  block: { number: bigint; timestamp: bigint }
  balance: bigint
}

export type SimulatedStep = ChainSimulation['steps'][number]

/** The steps that passed, then the one that reverted, if any. */
export interface DryRun {
  steps: SimulatedStep[]
  approximate: boolean
  note?: string | undefined
  nativeFace?: ChainSimulation['nativeFace']
}

export interface Probe {
  to: Address
  data: Hex
}

/** One answer for each probe, at one point between the steps. */
export type Readings = readonly { ok: boolean; value: bigint }[]

export function revertedStep(revert: Revert, gasUsed?: bigint): SimulatedStep {
  return { status: 'reverted', ...revert, gasUsed, changes: [], grants: [] }
}

// transfer, transferFrom and approve
const answeringSelectors = ['0xa9059cbb', '0x23b872dd', '0x095ea7b3']

export function answersFalse({ data }: Call, answer: Hex): boolean {
  return answer === zeroHash && answeringSelectors.includes(data.slice(0, 10).toLowerCase())
}

export function falseStep(gasUsed?: bigint): SimulatedStep {
  const reason = 'the token answers false and does nothing, as some do when the balance is too low'
  return { ...revertedStep({ reason }, gasUsed), returnedFalse: true }
}

/** Nodes refuse such a call instead of running it, so it has no revert data of its own. */
export function unaffordableStep({ value }: Call, balance: bigint): SimulatedStep | undefined {
  if (value <= balance) return undefined
  const [sent, held] = [value, balance].map((amount) => formatEther(amount))
  return revertedStep({
    reason: `it sends ${sent} of the native coin, and the account holds only ${held}`,
  })
}
