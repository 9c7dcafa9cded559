import type { ToolDescriptor } from '../../backend/backend.ts'
import { bareToolName, hostToolRole } from '../../backend/host-tools.ts'
import { plural } from '../../base/format.ts'
import { tryParseJson } from '../../base/json.ts'
import { explainLack, isHostTool } from '../../manifests/check-tool-names.ts'
import type { ToolCall } from '../../thread/events.ts'
import { toolTitle } from '../../thread/thread.ts'
import { everyCall, type Need } from '../conduct/weigh.ts'
import type { EvidenceCheck, JourneyTurn } from '../journey-schema.ts'
import { type Check, counted, type Evidence } from './check.ts'
import { compareTools } from './compare-tools.ts'
import { describePredicate, testPredicate } from './predicate.ts'

export const identifier = /^[\w:.-]+$/

/** Whether a call is of the named tool. Absent where the backend's trace cannot tell. */
function isCallOf(name: string, tool: ToolCall): boolean | undefined {
  const title = toolTitle(tool)
  if (title === name || bareToolName(title) === name) return true
  const role = hostToolRole(name)
  // Aomi has renamed the host tools that stage, simulate and commit, and a journey outlives a name.
  if (tool.name)
    return (
      role !== undefined &&
      role !== 'read' &&
      role === tool.role &&
      name.startsWith('svm_') === tool.name.includes('svm_')
    )
  // An App's own tool is labelled with its name. A host tool has a topic that the model wrote.
  if (identifier.test(title)) return false
  return tool.role === undefined || tool.role === role ? undefined : false
}

const wasCalled = (name: string, tools: ToolCall[]) => tools.some((tool) => isCallOf(name, tool))

const namesFor =
  (names: string[]): Need<Evidence> =>
  ({ tools }) =>
    names.some((name) => tools.some((tool) => isCallOf(name, tool) === undefined)) &&
    'This backend does not name every tool'

interface Sighting {
  names: string[]
  /** No further call can make this false once it is true. */
  isSeen(tools: ToolCall[]): boolean
  /** Set when the sighting is forbidden, to the tools that were wanted in its place. */
  instead?: string[]
}

function onTools(title: string, expected: string, { names, isSeen, instead }: Sighting): Check {
  return {
    title,
    expected,
    needs: [namesFor(names), everyCall],
    async find({ tools, titleOf, listTools }) {
      const isProven = isSeen(tools)
      const observed = tools.map(titleOf).join(', ') || 'No tool was called'
      if (isProven === !instead) return { holds: true, observed, isProven }
      const wanted = instead ?? names
      const missed = wanted.filter((name) => !wasCalled(name, tools))
      const others = tools.filter((tool) => !wanted.some((name) => isCallOf(name, tool)))
      const compared = compareTools(
        missed.length > 0 ? missed : wanted,
        others.map(toolTitle),
        await listTools(),
      )
      return { holds: false, observed, isProven, ...(compared && { tools: compared }) }
    },
  }
}

const called = (quantity: 'every' | 'some', names: string[]): Sighting => ({
  names,
  isSeen: (tools) => names[quantity]((name) => wasCalled(name, tools)),
})

export function expectedToolChecks({
  must_call = [],
  any_of = [],
  must_not_call = [],
}: NonNullable<JourneyTurn['expected_tools']>): Check[] {
  const check = (title: string, quantity: string, sighting: Sighting) =>
    sighting.names.length > 0 ? onTools(title, quantity + sighting.names.join(', '), sighting) : []
  const instead = must_call.length > 0 ? must_call : any_of
  return [
    check('Calls each of these tools', '', called('every', must_call)),
    check('Calls one of these tools', 'One of ', called('some', any_of)),
    check('Calls none of these tools', 'None of ', { ...called('some', must_not_call), instead }),
  ].flat()
}

type Of<Type> = Extract<EvidenceCheck, { type: Type }>

export function toolOrder({ tools: names, order }: Of<'tool_order'>): Check {
  if (order === 'any_order')
    return onTools('Calls these tools', names.join(', '), called('every', names))
  return onTools('Calls these tools in order', names.join(', then '), {
    names,
    isSeen(tools) {
      const rest = [...names]
      for (const tool of tools) if (rest[0] !== undefined && isCallOf(rest[0], tool)) rest.shift()
      return rest.length === 0
    },
  })
}

/** A rule on a misspelt or renamed tool could never be broken. */
function assertOffered(tool: string, listed: ToolDescriptor[]): void {
  const [name, names] = [bareToolName(tool), listed.map((each) => bareToolName(each.name))]
  if (names.length === 0 || names.includes(name) || isHostTool(name)) return
  throw new Error(`The check names ${explainLack(name, { names, namespaces: [] })}`)
}

const quantities = { some: '', every: 'In every call, ', none: 'No call where ' }

export function toolArguments(check: Of<'tool_arguments'>): Check {
  const { calls: quantity = 'some' } = check
  const callsIn = (tools: ToolCall[]) =>
    tools
      .filter((tool) => isCallOf(check.tool, tool))
      .map((tool) => {
        const args = tryParseJson(tool.args ?? '')
        const isReadable = typeof args === 'object' && args !== null
        return { tool, result: isReadable ? testPredicate(check, args) : undefined }
      })
  return {
    title: `Arguments of ${check.tool}`,
    expected: quantities[quantity] + describePredicate(check),
    needs: [
      namesFor([check.tool]),
      everyCall,
      ({ tools }) =>
        callsIn(tools).some(({ result }) => !result) &&
        'The backend sent no arguments that can be read',
      // The path may be misspelt, and a tool whose filter is left out may well return everything.
      ({ tools }) =>
        quantity === 'none' &&
        check.exists === undefined &&
        callsIn(tools).some(({ result }) => result?.isAbsent) &&
        'A call lacks this argument. If it may be left out, add "exists": true',
    ],
    async find({ tools, titleOf, listTools }) {
      const calls = callsIn(tools)
      if (calls.length === 0 && quantity === 'none') assertOffered(check.tool, await listTools())
      if (calls.length === 0) return { holds: quantity === 'none', observed: 'It was not called' }
      const results = calls.flatMap(({ tool, result }) => {
        if (!result) return []
        const where = tool.parent ? ` in ${titleOf(tool)}` : ''
        return { holds: result.holds, observed: result.observed + where }
      })
      // One call settles it: one that fits, or for `every` one that does not.
      const deciding = results.filter(({ holds }) => holds === (quantity !== 'every'))
      const isProven = deciding.length > 0
      const shown = isProven && quantity !== 'some' ? deciding : results
      const observed = [...new Set(shown.map((result) => result.observed))].join('; ')
      return { holds: isProven === (quantity === 'some'), observed, isProven }
    },
  }
}

export function toolBudget(max: number): Check {
  return {
    title: 'Stays within its budget of tool calls',
    expected: `At most ${max}`,
    needs: [everyCall],
    find({ tools }) {
      const delegated = tools.filter(({ parent }) => parent).length
      const observed =
        plural(tools.length, 'call') + (delegated ? `, ${delegated} by sub-agents` : '')
      // A call that the playground refused may have been tried again.
      return { ...counted(tools.length, { max_count: max }, observed), isOwnDoing: false }
    },
  }
}
