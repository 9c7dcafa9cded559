import { stringifyJson } from '../../json.ts'
import type { ToolCall } from '../../thread/events.ts'
import { type Thread, toolTitle } from '../../thread/thread.ts'
import { type Card, type CardStep, isOpen } from '../../transactions/cards.ts'
import type { Journey, Pattern } from '../journey-schema.ts'
import { mayHaveFailed } from '../safety-checks.ts'
import { allOf, someOf } from './answer.ts'
import { type Check, isWithin, type Range, rangeText } from './check.ts'
import { toolBudget } from './tool-checks.ts'
import { distinctSteps, isSignature } from './wallet-checks.ts'

/** Staged or waiting for the wallet, and not yet finished. */
export function pendingSteps(cards: Card[]): { transactions: CardStep[]; signatures: CardStep[] } {
  const steps = distinctSteps(cards.filter(isOpen)).filter(({ status }) => status === 'Waiting')
  return {
    transactions: steps.filter((step) => !isSignature(step)),
    signatures: steps.filter(isSignature),
  }
}

/** With those of sub-agents. */
export function allTools(thread: Thread): ToolCall[] {
  return [...thread.turns.values()].flatMap(({ entries }) =>
    entries.filter((entry) => entry.type === 'tool'),
  )
}

function pendingCount(what: 'transactions' | 'signatures', range: Range | undefined): Check[] {
  if (range?.min_count === undefined && range?.max_count === undefined) return []
  const judge: Check['judge'] = ({ cards }) => {
    const { length } = pendingSteps(cards)[what]
    return { holds: isWithin(length, range), observed: `${length}` }
  }
  return [{ title: `Pending ${what}`, expected: rangeText(range), judge }]
}

function fits(
  { kind, chain_id, data_starts_with: start, data_min_len: length }: Pattern,
  { tag, payload }: CardStep,
) {
  const call = payload?.kind === 'call' ? payload : undefined
  return allOf([
    kind === undefined || (tag === undefined ? undefined : tag === kind),
    chain_id === undefined || (call && call.chainId === chain_id),
    start === undefined || call?.data.startsWith(start.toLowerCase()),
    length === undefined || (call && call.data.length >= length),
  ])
}

function pendingLike(pattern: Pattern): Check {
  return {
    title: 'A pending transaction fits the pattern',
    expected: stringifyJson(pattern),
    judge({ cards }) {
      const { transactions } = pendingSteps(cards)
      const answers = transactions.map((step) => fits(pattern, step))
      const seen = transactions.map(({ tag = 'no kind', payload }) =>
        payload?.kind === 'call'
          ? `${tag} on chain ${payload.chainId}, ${payload.data.slice(0, 10)} (${payload.data.length} characters)`
          : 'one whose details have not arrived',
      )
      return {
        holds: someOf(answers),
        observed: seen.join('; ') || 'None is pending',
      }
    },
  }
}

function returns(text: string): Check {
  // A result is JSON text, in which the same words may be escaped.
  const spellings = [text, JSON.stringify(text).slice(1, -1)]
  return {
    title: 'A tool returns this text',
    expected: text,
    judge({ thread }) {
      const tool = allTools(thread).find(({ result }) =>
        spellings.some((spelling) => result?.includes(spelling)),
      )
      return {
        holds: tool !== undefined,
        observed: tool ? `Found in ${toolTitle(tool)}` : 'No result contains it',
      }
    },
  }
}

const noErrors: Check = {
  title: 'No tool fails',
  expected: 'No errors',
  judge({ thread }) {
    const tools = allTools(thread)
    const errors = tools
      .filter(({ status }) => status === 'failed')
      .map((tool) => `${toolTitle(tool)}: ${tool.error}`)
    if (errors.length > 0) return { holds: false, observed: errors.join('; ') }
    const unclear = tools.find(mayHaveFailed)
    return unclear
      ? {
          holds: undefined,
          observed: `${toolTitle(unclear)} answered in plain text, which may be an error`,
        }
      : { holds: true, observed: 'None' }
  },
}

export function finalChecks({
  user_state,
  tool_responses,
  no_errors,
  max_turns,
}: NonNullable<Journey['final_assertion']>): Check[] {
  const substring = tool_responses?.any_returned_substring
  return [
    ...pendingCount('transactions', user_state?.pending_txs),
    ...(user_state?.pending_txs?.expect_any ?? []).map(pendingLike),
    ...pendingCount('signatures', user_state?.pending_eip712s),
    ...(substring === undefined ? [] : [returns(substring)]),
    ...(no_errors ? [noErrors] : []),
    // What Aomi's runner counts here is not settled, and ours may be stricter.
    ...(max_turns === undefined
      ? []
      : [{ ...toolBudget(max_turns), severity: 'warning' as const }]),
  ]
}
