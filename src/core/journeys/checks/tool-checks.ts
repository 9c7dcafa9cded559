import { bareToolName, hostToolRole } from '../../backend/host-tools.ts'
import { plural } from '../../format.ts'
import { tryParseJson } from '../../json.ts'
import type { ToolCall } from '../../thread/events.ts'
import { toolTitle } from '../../thread/thread.ts'
import type { EvidenceCheck, JourneyTurn } from '../journey-schema.ts'
import { type Answer, allOf, noneOf, someOf } from './answer.ts'
import type { Check, Evidence } from './check.ts'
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

function onTools(holds: (tools: ToolCall[]) => Answer): Check['judge'] {
  return ({ tools }: Evidence) => {
    const answer = holds(tools)
    const seen = tools.map(toolTitle).join(', ') || 'No tool was called'
    return {
      holds: answer,
      observed:
        answer === undefined ? `This backend does not name every tool. It showed: ${seen}` : seen,
    }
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
  ) =>
    names?.length
      ? {
          title,
          expected: quantity + names.join(', '),
          judge: onTools((tools) => holds(names.map((name) => wasCalled(name, tools)))),
        }
      : []
  return [
    check('Calls each of these tools', '', must_call, allOf),
    check('Calls one of these tools', 'One of ', any_of, someOf),
    check('Calls none of these tools', 'None of ', must_not_call, noneOf),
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
      judge: onTools((tools) => allOf(names.map((name) => wasCalled(name, tools)))),
    }
  }
  return {
    title: 'Calls these tools in order',
    expected: names.join(', then '),
    judge: onTools(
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
    judge({ tools }) {
      const calls = tools.filter((tool) => isCallOf(check.tool, tool) !== false)
      const results = calls.map(({ args }) =>
        args === undefined
          ? { holds: undefined, observed: 'The backend sent no arguments' }
          : testPredicate(check, tryParseJson(args)),
      )
      const observed = [...new Set(results.map((result) => result.observed))].join('; ')
      return {
        holds: someOf(results.map(({ holds }) => holds)),
        observed: observed || 'It was not called',
      }
    },
  }
}

export function toolBudget(max: number): Check {
  return {
    title: 'Stays within its budget of tool calls',
    expected: `At most ${max}`,
    judge: ({ tools }) => ({ holds: tools.length <= max, observed: plural(tools.length, 'call') }),
  }
}
