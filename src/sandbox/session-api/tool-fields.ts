import { stringify } from 'lossless-json'
import { type Address, encodeFunctionData, erc20Abi } from 'viem'
import type { ToolCall } from '../engine/thread.ts'
import type { Dialect } from './dialects.ts'
import { olderSimulation, type Report } from './older-simulation.ts'

type Shown = { args: object; result: unknown }

const hostTool = /^(evm_.*|simulate_batch|get_account_info|get_erc20_balance|task)$/
const periodName = ({ toolNames }: Dialect, name: string) => toolNames[name] ?? name

/** These hosts had no tool for token balances, so a model read the contract. */
function asContractRead({ args, result }: Shown): Shown {
  const { address, token, chain_id } = args as {
    address: Address
    token: Address
    chain_id: number
  }
  const input = encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [address] })
  const { balance } = result as { balance: string }
  return {
    args: { to: token, function_signature: 'balanceOf(address)', arguments: [address] },
    result: {
      success: true,
      tx: { from: address, to: token, input, chain_id },
      result_decoded: { decoded: { type: 'uint256', decoded: balance } },
    },
  }
}

/** The casts are of the engine's own results, which its log keeps untyped. */
function inPeriodShape(dialect: Dialect, { name, args }: ToolCall, result: unknown): Shown {
  if (result instanceof Object && 'is_error' in result) return { args, result }
  if (name === 'get_erc20_balance') return asContractRead({ args, result })
  if (name === 'evm_stage_tx') {
    const { current_lifecycle: _, ...record } = result as Record<string, unknown>
    return { args, result: { ...record, ...dialect.stagedStatus } }
  }
  if (name === 'simulate_batch') {
    const { resolved_ids, simulation } = result as { resolved_ids: number[]; simulation: Report }
    return {
      args: { tx_ids: resolved_ids },
      result: { resolved_ids, simulation: olderSimulation(simulation) },
    }
  }
  if (result instanceof Object && '__aomi_tool_routes' in result) {
    const routes = (result.__aomi_tool_routes as { tool: string }[]).map((route) => ({
      ...route,
      tool: periodName(dialect, route.tool),
    }))
    return { args, result: { ...result, __aomi_tool_routes: routes } }
  }
  return { args, result }
}

/** A finished call as a message holds it. A host tool's label is a topic, and not its name. */
export function toolFields(dialect: Dialect, call: ToolCall, engineResult: unknown) {
  const { args, result } = inPeriodShape(dialect, call, engineResult)
  const body = typeof result === 'string' ? result : stringify(result)
  return {
    tool_result: [hostTool.test(call.name) ? call.label : call.name, body],
    ...(dialect.detailedMessages && {
      tool_name: periodName(dialect, call.name),
      tool_arguments: args,
    }),
  }
}
