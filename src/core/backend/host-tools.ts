import * as z from 'zod/mini'
import { type Fields, fieldsOf } from '../base/fields-of.ts'
import { shorten } from '../base/format.ts'
import { hexSchema, idSchema, lenient } from '../base/schemas.ts'
import { decodeRevert } from '../evm/revert-reason.ts'
import type { ToolCall } from '../thread/events.ts'
import { readStep, simulatedStepSchema } from './read-simulation.ts'
import { readRoutes, unwrapResult } from './route-hints.ts'
import { failureIn } from './tool-failure.ts'

type Role = NonNullable<ToolCall['role']>

// Aomi has renamed its host tools several times, and deployed backends use every spelling.
const namesByRole: Record<Role, string> = {
  stage: 'stage_tx evm_stage_tx svm_stage_ix svm_stage_tx',
  simulate: 'simulate_batch evm_simulate_batch evm_simulate svm_simulate_ix svm_simulate_tx',
  commit:
    'send_transaction_to_wallet commit_tx commit_txs evm_commit_txs svm_commit_txs svm_commit_tx svm_commit_ix',
  sign: 'send_eip712_to_wallet commit_eip712 evm_commit_message svm_sign_data',
  discard: 'evm_discard_tx svm_discard_tx',
  read: 'call_view_function view_state run_tx encode_and_call sim_call evm_call get_account_info get_contract get_erc20_balance get_erc20_holdings get_time_and_onchain_context evm_get_context evm_get_account_info evm_get_token_balance simulate_contract_call encode_and_simulate',
  task: 'task',
}

const roleByName = new Map(
  Object.entries(namesByRole).flatMap(([role, names]) =>
    names.split(' ').map((name) => [name, role as Role] as const),
  ),
)

/** A name may have a prefix, as in `wallet::evm_stage_tx`. */
export function bareToolName(name: string): string {
  return name.split('::').at(-1) ?? name
}

export function hostToolRole(name: string | undefined): Role | undefined {
  return roleByName.get(bareToolName(name ?? ''))
}

function roleByShape(result: Fields): Role | undefined {
  const has = (...keys: string[]) => keys.every((key) => key in result)
  if (has('simulation') || has('batch_success')) return 'simulate'
  if (result.status === 'pending_approval' && has('tx_ids')) return 'commit'
  if (has('pending_eip712_id') || has('typed_data')) return 'sign'
  if (has('pending_tx_id')) return 'stage'
  if (has('agent_id', 'staged_count')) return 'task'
  if (has('success', 'tx') || has('block_number', 'chain_id') || has('balance_wei')) return 'read'
  return undefined
}

const simulationResultSchema = z.object({
  batch_success: lenient(z.boolean()),
  steps: lenient(z.array(lenient(simulatedStepSchema))),
})

export function stageIdsOf(ids: unknown, toolName: string | undefined): string[] {
  const family = bareToolName(toolName ?? '').startsWith('svm_') ? 'svm' : 'evm'
  return (z.array(idSchema).safeParse(ids).data ?? []).map((id) => `${family}:${id}`)
}

/** Absent where the result says neither that it passed nor that it failed. */
function simulationOf(result: Fields, name: string | undefined): ToolCall['simulated'] {
  const { batch_success, steps = [] } =
    simulationResultSchema.safeParse(result.simulation ?? result).data ?? {}
  const statuses = steps.map((step) => readStep(step).status)
  const failed =
    batch_success === false || statuses.includes('reverted') || !!result.simulation_incomplete
  const passed = batch_success ?? (statuses.length > 0 && !statuses.includes('skipped'))
  if (!failed && !passed) return undefined
  return { passed: !failed, stageIds: stageIdsOf(result.resolved_ids, name) }
}

function revertOf(result: Fields, isFailedSimulation: boolean): string | undefined {
  if (!isFailedSimulation && !(result.success === false && result.revert_reason)) return undefined
  const { steps } = fieldsOf(result.simulation ?? result)
  const reasons = [result, ...(Array.isArray(steps) ? steps : [])].map((step) => {
    const { revert_reason, execution, result: newer } = fieldsOf(step)
    const { status, return_data } = fieldsOf(execution ?? newer)
    const data = fieldsOf(status).kind === 'reverted' && hexSchema.safeParse(return_data).data
    return revert_reason ?? fieldsOf(status).reason ?? (data && decodeRevert(data).reason)
  })
  return shorten(String(reasons.find(Boolean) ?? 'no reason was given'), 500)
}

/** What can be told about a finished call from its name and its result, parsed unless it is plain text. */
export function readToolResult(name: string | undefined, parsed: unknown) {
  const result = unwrapResult(parsed)
  const guess = name === undefined ? roleByShape(result) : undefined
  const role = hostToolRole(name) ?? guess
  const simulated = role === 'simulate' ? simulationOf(result, name) : undefined
  const revert = revertOf(result, simulated?.passed === false)
  const error = failureIn(parsed, { hasReverted: revert !== undefined })
  return {
    status: error === undefined ? 'done' : 'failed',
    error,
    role,
    roleGuessed: guess && true,
    simulated,
    revert,
    routes: readRoutes(fieldsOf(parsed)),
  } satisfies Partial<ToolCall>
}
