import { keccak256, maxUint256, toHex } from 'viem'
import type { Asset } from '../chain/assets.ts'
import { denylistedAddress } from '../chain/dry-run-calls.ts'
import { gasLimitFor } from '../chain/simulation-report.ts'
import type { BatchRequest, Step, StepEnding } from '../engine/batch-request.ts'

const endings: Record<StepEnding, { state: string; failure: string | null }> = {
  confirmed: { state: 'confirmed', failure: null },
  rejected: { state: 'rejected', failure: null },
  expired: { state: 'expired', failure: null },
  reverted: { state: 'failed', failure: 'transaction_reverted' },
  'failed-inside': { state: 'failed', failure: 'transaction_reverted' },
  'given-up': { state: 'failed', failure: 'calls_not_submitted' },
  mismatched: { state: 'failed', failure: 'transaction_mismatched' },
  skipped: { state: 'failed', failure: 'predecessor_failed' },
}

export const stageId = ({ call }: Step) => `evm:${call.id}`

/** What a review covers never changes, so its id stands for it. */
export const reviewDigest = ({ id }: { id: string }) => keccak256(toHex(id))

/** A `bigint` goes out as a bare integer. */
const wireAmount = ({ sabotage }: BatchRequest, amount: bigint) =>
  sabotage === 'bare-amounts' ? amount : `${amount}`

export function transportsOf({ sabotage }: BatchRequest) {
  if (sabotage === 'sign-on-the-host') return []
  return sabotage === 'sign-without-sending'
    ? ['sign_and_broadcast']
    : ['browser_send', 'send_calls']
}

export function continuation({ followUp }: Pick<BatchRequest, 'followUp'>) {
  if (followUp === 'not-due') return {}
  return {
    continuation:
      followUp === 'done'
        ? { version: 1, revision: 2, state: 'completed', attempts: 1 }
        : { version: 1, revision: 1, state: 'pending', attempts: 0 },
  }
}

export function executeRequest(batch: BatchRequest) {
  const { chainId, steps, dryRun } = batch
  const { simulation, failure, changes, approvals, guards, gas } = dryRun
  const about = ({ address, symbol, name, decimals }: Asset) => ({
    account: simulation.from,
    asset: address ?? 'native',
    standard: address ? 'erc20' : 'native',
    ...{ symbol, name, decimals, chainId },
  })
  return {
    type: 'execute_evm',
    transactions: steps.map(({ call: { id, from, to, value, data, label, kind } }) => ({
      chain_id: chainId,
      ...{ from, to, value: wireAmount(batch, value), data, label, kind },
      pending_tx_id: id,
    })),
    simulation: {
      status: failure ? 'failed' : 'passed',
      balanceChanges: changes.map(({ step, asset, amount }) => ({
        ...about(asset),
        amount: `${amount < 0n ? -amount : amount}`,
        direction: amount < 0n ? 'out' : 'in',
        step,
      })),
      approvals: approvals.map(({ step, asset, spender, amount }) => ({
        ...about(asset),
        kind: 'allowance',
        spender,
        amount: `${amount}`,
        unlimited: amount === maxUint256,
        step,
      })),
      fees: [],
      warnings: failure ? [failure] : [],
      guards: guards.map(({ message, ...guard }) => (message ? { ...guard, message } : guard)),
      gas: {
        units: `${gas.units}`,
        priceWei: `${gas.price}`,
        nativeCost: `${gas.units * gas.price}`,
      },
      logs: simulation.executions.flatMap(({ logs }, index) =>
        logs.map((log) => ({ ...log, chainId, step: index + 1 })),
      ),
    },
  }
}

function wireCall(batch: BatchRequest, step: Step) {
  const { call, attempt } = step
  const isSwitched = attempt && batch.sabotage === 'hand-out-another-call'
  return {
    to: isSwitched ? denylistedAddress : call.to,
    value: wireAmount(batch, call.value),
    data: call.data,
    gas_limit: gasLimitFor(batch.dryRun.simulation.executions[batch.steps.indexOf(step)]),
  }
}

export const bundlePayload = (batch: BatchRequest) => ({
  kind: 'wallet_calls',
  chain_id: batch.chainId,
  signer: batch.dryRun.simulation.from,
  calls: batch.steps.map((step) => wireCall(batch, step)),
})

/** What the wallet is to send, once it is this step's turn. */
export function signablePayload(batch: BatchRequest, step: Step) {
  const { call, terms } = step
  if (!terms) return null
  return {
    kind: 'evm_transaction',
    chain_id: batch.chainId,
    signer: call.from,
    nonce: terms.nonce,
    transaction: {
      ...wireCall(batch, step),
      max_fee_per_gas: `${terms.maxFeePerGas}`,
      max_priority_fee_per_gas: `${terms.maxPriorityFeePerGas}`,
    },
  }
}

/** A bundle's attempt belongs to member 0. The others only settle with it. */
export const ownAttempt = ({ steps }: BatchRequest, step: Step) =>
  step.attempt?.isBundle && step !== steps[0] ? undefined : step.attempt

export const transportOf = ({ attempt }: Step) =>
  attempt?.isBundle ? 'send_calls' : 'browser_send'

export function attemptState({ outcome, attempt, minedHash }: Step) {
  if (outcome === 'mismatched') return 'mismatched'
  if (minedHash) return 'observing'
  return attempt?.hashes.length ? 'reported' : 'awaiting_wallet'
}

export function stepStatus({ outcome, attempt, minedHash }: Step) {
  const isLeftOut = outcome && attempt?.isBundle
  const hash = minedHash ?? (isLeftOut ? undefined : attempt?.hashes.at(-1)) ?? null
  const open = { state: hash ? 'submitted' : 'needs_signature', failure: null }
  return { hash, ...(outcome ? endings[outcome] : open) }
}

function batchMember(batch: BatchRequest, step: Step) {
  const index = batch.steps.indexOf(step)
  return {
    batch_id: batch.id,
    index,
    ordered_commit_ids: batch.steps.map(({ id }) => id),
    ordered_stage_ids: batch.steps.map(stageId),
    predecessor_commit_id: batch.steps[index - 1]?.id ?? null,
    review_digest: reviewDigest(batch),
    sources: batch.steps.map((each) => ({
      thread_id: batch.threadId,
      chain_family: 'evm',
      chain_ref: `${batch.chainId}`,
      stage_id: stageId(each),
      source_id: each.call.id,
    })),
  }
}

export function commitView(batch: BatchRequest, step: Step) {
  const { state, failure, hash } = stepStatus(step)
  const isHosted = batch.sabotage === 'sign-on-the-host'
  const isOpen = state === 'needs_signature'
  const payload = isOpen && !isHosted ? signablePayload(batch, step) : null
  const request = executeRequest(batch)
  const attempt = ownAttempt(batch, step)
  return {
    commit_id: step.id,
    version: step.version,
    thread_id: batch.threadId,
    stage_id: stageId(step),
    chain_family: 'evm',
    chain_ref: `${batch.chainId}`,
    signer: step.call.from,
    broadcaster: isHosted ? 'hosted' : 'wallet',
    state: isOpen && isHosted ? 'awaiting_approval' : state,
    supported_transports: transportsOf(batch),
    action: payload && { kind: 'sign', payload },
    review: { version: 1, revision: 1, digest: reviewDigest(batch), request, legs: [] },
    batch: batch.steps.length > 1 ? batchMember(batch, step) : null,
    wallet_attempt: attempt
      ? {
          attempt_id: attempt.id,
          transport: transportOf(step),
          state: attemptState(step),
          transaction_id: hash,
          failure_code: failure,
        }
      : null,
    transaction_id: hash,
    failure_code: failure,
    ...continuation(batch),
  }
}

export const commitViews = (batch: BatchRequest) =>
  batch.steps.map((step) => commitView(batch, step))
