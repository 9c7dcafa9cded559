import { closest } from 'fastest-levenshtein'
import type { ToolDescriptor } from '../../backend/backend.ts'
import { bareToolName } from '../../backend/host-tools.ts'
import { shorten } from '../../base/format.ts'
import { isHostTool } from '../../manifests/check-tool-names.ts'
import type { ToolComparison } from '../run.ts'

const maxShown = 5

/** What the model read of each tool, which is the usual reason why it chose another. */
export function compareTools(
  expected: string[],
  chosen: string[],
  listed: ToolDescriptor[],
): ToolComparison | undefined {
  if (listed.length === 0) return undefined
  const names = listed.map(({ name }) => name)
  const find = (name: string) => listed.find((tool) => tool.name === bareToolName(name))
  const describe = (name: string) => ({
    name,
    description: shorten(find(name)?.description || 'Its description is not known.', 1000),
  })
  const few = (all: string[]) => [...new Set(all)].slice(0, maxShown)
  return {
    expected: few(expected).map((name) =>
      find(name) || isHostTool(bareToolName(name))
        ? describe(name)
        : {
            name,
            description: `It does not exist among the App's tools. The nearest is ${closest(name, names)}.`,
          },
    ),
    chosen: few(chosen.filter(find)).map(describe),
  }
}
