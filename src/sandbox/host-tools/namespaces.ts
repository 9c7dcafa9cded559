import type { localNamespaces } from '#core/manifests/namespaces.ts'
import type { HostTool } from './host-tool.ts'
import { readTools } from './read-tools.ts'
import { signTool } from './sign-tool.ts'
import { commitTool, discardTool, simulateTool, stageTool } from './transaction-tools.ts'

const simulationTools = [stageTool, simulateTool, discardTool]

export const hostTools = [...readTools, ...simulationTools, commitTool, signTool]

const namespaces = new Map(
  Object.entries({
    'evm-core': hostTools,
    common: hostTools,
    'evm-reads': readTools,
    'evm-sim': simulationTools,
  } satisfies Record<(typeof localNamespaces)[number], HostTool[]>),
)

/** The host tools that these namespaces bring, and the namespaces that the playground lacks. */
export function resolveNamespaces(wanted: string[]): { tools: HostTool[]; lacking: string[] } {
  return {
    tools: [...new Set(wanted.flatMap((name) => namespaces.get(name) ?? []))],
    lacking: wanted.filter((name) => !namespaces.has(name)),
  }
}
