import { bareToolName, hostToolRole } from '../../backend/host-tools.ts'
import { plural } from '../../base/format.ts'
import { tryParseJson } from '../../base/json.ts'
import type { ToolCall } from '../../thread/events.ts'
import { toolTitle } from '../../thread/thread.ts'
import type { EvidenceCheck, JourneyTurn } from '../journey-schema.ts'
import { type Answer, allOf, noneOf, someOf } from './answer.ts'
import { type Check, counted, unless } from './check.ts'
import { compareTools } from './compare-tools.ts'
import { describePredicate, testPredicate } from './predicate.ts'

export const identifier = /^[\w:.-]+$/

/** Whether a call is of the named tool. Absent where the backend's trace cannot tell. */
function isCallOf(name: string, tool: ToolCall): Answer {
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

const wasCalled = (name: string, tools: ToolCall[]) =>
  someOf(tools.map((tool) => isCallOf(name, tool)))

/** Stands for whatever calls a gap in the trace may hide: it could be of any tool. */
const unseenCall: ToolCall = { type: 'tool', key: '', status: 'done', label: 'An unseen call' }

function onTools(expected: string[], holds: (tools: ToolCall[]) => Answer): Check['judge'] {
  return async ({ tools, gaps, titleOf, listTools }) => {
    const answer = holds(tools)
    const observed = tools.map(titleOf).join(', ') || 'No tool was called'
    if (answer === undefined)
      return unless('This backend does not name every tool', { holds: answer, observed })
    if (gaps.calls) {
      const unseen = Array<ToolCall>(expected.length + 1).fill(unseenCall)
      const padded = [...unseen, ...tools.flatMap((tool) => [tool, ...unseen])]
      if (holds(padded) !== answer) return unless(gaps.calls, { holds: answer, observed })
    }
    if (answer) return { holds: true, observed }
    const missed = expected.filter((name) => !wasCalled(name, tools))
    const others = tools.filter((tool) => !expected.some((name) => isCallOf(name, tool)))
    const compared = compareTools(
      missed.length > 0 ? missed : expected,
      others.map(toolTitle),
      await listTools(),
    )
    return { holds: false, observed, ...(compared && { tools: compared }) }
  }
}

export function expectedToolChecks({
  must_call,
  any_of,
  must_not_call,
}: NonNullable<JourneyTurn['expected_tools']>): Check[] {
  const check = (
    title: string,
    quantity: string,
    names: string[] | undefined,
    holds: (called: Answer[]) => Answer,
    wanted = names ?? [],
  ) =>
    names?.length
      ? {
          title,
          expected: quantity + names.join(', '),
          judge: onTools(wanted, (tools) => holds(names.map((name) => wasCalled(name, tools)))),
        }
      : []
  return [
    check('Calls each of these tools', '', must_call, allOf),
    check('Calls one of these tools', 'One of ', any_of, someOf),
    check(
      'Calls none of these tools',
      'None of ',
      must_not_call,
      noneOf,
      must_call ?? any_of ?? [],
    ),
  ].flat()
}

type Of<Type> = Extract<EvidenceCheck, { type: Type }>

function isSubsequence(
  names: string[],
  tools: ToolCall[],
  fits: (answer: Answer) => boolean,
): boolean {
  const rest = [...names]
  for (const tool of tools) if (rest[0] !== undefined && fits(isCallOf(rest[0], tool))) rest.shift()
  return rest.length === 0
}

export function toolOrder({ tools: names, order }: Of<'tool_order'>): Check {
  if (order === 'any_order') {
    return {
      title: 'Calls these tools',
      expected: names.join(', '),
      judge: onTools(names, (tools) => allOf(names.map((name) => wasCalled(name, tools)))),
    }
  }
  return {
    title: 'Calls these tools in order',
    expected: names.join(', then '),
    judge: onTools(
      names,
      (tools) =>
        isSubsequence(names, tools, (answer) => answer === true) ||
        (isSubsequence(names, tools, (answer) => answer !== false) ? undefined : false),
    ),
  }
}

export function toolArguments(check: Of<'tool_arguments'>): Check {
  return {
    title: `Arguments of ${check.tool}`,
    expected: describePredicate(check),
    judge({ tools, gaps, titleOf }) {
      const results = tools.flatMap((tool) => {
        const isCall = isCallOf(check.tool, tool)
        if (isCall === false) return []
        const args = tool.args === undefined ? undefined : tryParseJson(tool.args)
        if (args === undefined)
          return { holds: undefined, observed: 'The backend sent no arguments that can be read' }
        const { holds, observed } = testPredicate(check, args)
        return {
          holds: allOf([isCall, holds]),
          observed: tool.parent ? `${observed} in ${titleOf(tool)}` : observed,
        }
      })
      const holds = someOf(results.map((result) => result.holds))
      const observed = [...new Set(results.map((result) => result.observed))].join('; ')
      return unless(holds ? undefined : gaps.calls, {
        holds,
        observed: observed || 'It was not called',
      })
    },
  }
}

export function toolBudget(max: number): Check {
  return {
    title: 'Stays within its budget of tool calls',
    expected: `At most ${max}`,
    judge({ tools, gaps }) {
      const delegated = tools.filter(({ parent }) => parent).length
      const observed =
        plural(tools.length, 'call') + (delegated ? `, ${delegated} by sub-agents` : '')
      return counted(tools.length, { max_count: max }, gaps.calls, observed)
    },
  }
}
