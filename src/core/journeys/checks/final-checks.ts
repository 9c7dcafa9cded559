import { stringifyJson } from '../../base/json.ts'
import { omittedText } from '../../base/limits.ts'
import { type Card, type CardStep, isOpen } from '../../thread/cards.ts'
import { limitIn, toolsIn, troublesIn } from '../conduct/thread-findings.ts'
import { everyCall, everyRequest } from '../conduct/weigh.ts'
import type { Journey, Pattern } from '../journey-schema.ts'
import { type Check, counted, type Range, rangeText } from './check.ts'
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

function pendingCount(what: 'transactions' | 'signatures', range: Range | undefined): Check[] {
  if (range?.min_count === undefined && range?.max_count === undefined) return []
  const find: Check['find'] = ({ cards }) => {
    const { length } = pendingSteps(cards)[what]
    // What is pending may have been discarded unseen, so no count is proven.
    const { holds, observed, isProven = false } = counted(length, range, `${length}`)
    return { holds, observed, isOwnDoing: isProven }
  }
  return [{ title: `Pending ${what}`, expected: rangeText(range), needs: [everyRequest], find }]
}

/** Each wish of a pattern: whether a step meets it, or nothing where the step does not say. */
function wishesMet(
  { kind, chain_id, data_starts_with: start, data_min_len: length, x_to, x_value }: Pattern,
  { tag, payload }: CardStep,
) {
  const call = payload?.kind === 'call' ? payload : undefined
  return [
    kind === undefined || (tag === undefined ? undefined : tag === kind),
    chain_id === undefined || (call && call.chainId === chain_id),
    start === undefined || call?.data.startsWith(start.toLowerCase()),
    x_to === undefined || (call && call.to === x_to),
    x_value === undefined || (call && call.value === x_value),
    length === undefined || (call && call.data.length >= length),
  ]
}

function pendingLike(pattern: Pattern): Check {
  return {
    title: 'A pending transaction fits the pattern',
    expected: stringifyJson(pattern),
    needs: [
      everyRequest,
      ({ cards }) => {
        const all = pendingSteps(cards).transactions.map((step) => wishesMet(pattern, step))
        const mayFit =
          !all.some((met) => met.every(Boolean)) && all.some((met) => !met.includes(false))
        return mayFit && 'The details of a pending transaction are not known'
      },
    ],
    find({ cards }) {
      const { transactions } = pendingSteps(cards)
      const seen = transactions.map(({ tag = 'no kind', payload }) =>
        payload?.kind === 'call'
          ? `${tag} on chain ${payload.chainId}, ${payload.data.slice(0, 10)} (${payload.data.length} characters)`
          : 'one whose details have not arrived',
      )
      const holds = transactions.some((step) => wishesMet(pattern, step).every(Boolean))
      return { holds, observed: seen.join('; ') || 'None is pending', isOwnDoing: holds }
    },
  }
}

function returns(text: string): Check {
  // A result is JSON text, in which the same words may be escaped.
  const spellings = [text, JSON.stringify(text).slice(1, -1)]
  return {
    title: 'A tool returns this text',
    expected: text,
    needs: [
      everyCall,
      ({ entries }) =>
        toolsIn(entries).some(({ result }) => result === omittedText) &&
        'A result was too long to keep',
    ],
    find({ entries, titleOf }) {
      const tool = toolsIn(entries).find(
        ({ result }) =>
          result !== omittedText && spellings.some((spelling) => result?.includes(spelling)),
      )
      return tool
        ? { holds: true, observed: `Found in ${titleOf(tool)}`, isProven: true }
        : { holds: false, observed: 'No result contains it' }
    },
  }
}

const noErrors: Check = {
  title: 'No tool fails',
  expected: 'No errors',
  needs: [({ entries }) => troublesIn(entries)[0]?.text, everyCall],
  find({ entries }) {
    const errors = troublesIn(entries).flatMap(({ isCertain, text }) => (isCertain ? text : []))
    const none = troublesIn(entries).length > 0 ? '' : 'None'
    const before = troublesIn(entries.slice(0, limitIn(entries)?.index))
    return {
      ...counted(errors.length, { max_count: 0 }, errors.join('; ') || none),
      isOwnDoing: before.some(({ isCertain }) => isCertain),
    }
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
      : [{ ...toolBudget(max_turns), severity: 'warning', ofModel: 'calls' } as const]),
  ]
}
