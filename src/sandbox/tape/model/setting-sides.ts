import { isDeepStrictEqual } from 'node:util'
import { stringifyJson } from '#core/base/json.ts'
import { sortKeys } from './pair-up.ts'
import { type Setting, textOf } from './taped-step.ts'

type Sides = { what: string; taped: string; live: string }

const toolNames = ({ tools, hostTools }: Setting) =>
  [...tools.map(({ name }) => name), ...hostTools].sort().join('\n')

/** Each part of a model's instructions and tools, as the tape has it and as it is now. */
export function settingSides(taped: Setting, live: Setting): Sides[] {
  const sides = <Side>(what: string, before: Side, after: Side, read: (side: Side) => string) => ({
    what,
    taped: read(before),
    live: read(after),
  })
  const ofTools = live.tools.flatMap((tool) => {
    const old = taped.tools.find(({ name }) => name === tool.name)
    if (!old || isDeepStrictEqual(old, tool)) return []
    return [
      sides(
        `The description of ${tool.name} has changed.`,
        old.description,
        tool.description,
        textOf,
      ),
      sides(`The schema of ${tool.name} has changed.`, old.parameters, tool.parameters, (schema) =>
        stringifyJson(sortKeys(schema), 1),
      ),
    ]
  })
  return [
    sides('The preamble has changed.', taped.preamble, live.preamble, textOf),
    sides(
      'What the model is told of the wallet or of a skill has changed.',
      taped.context,
      live.context,
      textOf,
    ),
    sides('The list of tools has changed.', taped, live, toolNames),
    ...ofTools,
  ]
}
