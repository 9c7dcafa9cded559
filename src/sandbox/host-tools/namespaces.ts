import type { HostTool } from './host-tool.ts'
import { readTools } from './read-tools.ts'
import { signTool } from './sign-tool.ts'
import { commitTool, discardTool, simulateTool, stageTool } from './transaction-tools.ts'

const simulationTools = [stageTool, simulateTool, discardTool]

export const hostTools = [...readTools, ...simulationTools, commitTool, signTool]

const namespaces = new Map([
  ['evm-core', hostTools],
  ['common', hostTools],
  ['evm-reads', readTools],
  ['evm-sim', simulationTools],
])

/** The host tools that these namespaces bring, and the namespaces that the playground lacks. */
export function resolveNamespaces(wanted: string[]): { tools: HostTool[]; lacking: string[] } {
  return {
    tools: [...new Set(wanted.flatMap((name) => namespaces.get(name) ?? []))],
    lacking: wanted.filter((name) => !namespaces.has(name)),
  }
}

/** Aomi's host has these. They need its accounts and indexes, or Solana. */
export const lackingHostTool =
  /^(svm_\w+|sim_(open|apply|snapshot|revert|close)|brave_search|web_(search|fetch)|search_docs|get_contract|get_erc20_holdings|sync_chain|send_transaction_to_wallet|sign_tx_solana)$/
