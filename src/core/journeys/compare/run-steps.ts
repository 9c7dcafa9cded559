import { stringifyJson, tryParseJson } from '../../base/json.ts'
import type { CardSummary } from '../../review/card-summary.ts'
import { type Card, cardsOf, isLive } from '../../thread/cards.ts'
import type { ToolCall } from '../../thread/events.ts'
import { revertOf } from '../../thread/simulation.ts'
import type { Turn } from '../../thread/thread.ts'
import { ThreadLog } from '../../thread/thread-log.ts'
import { callTitles, entriesOf, toolsIn } from '../conduct/thread-findings.ts'
import type { CheckResult, JourneyRun } from '../run.ts'

/** One thing that happened in a run. */
export interface RunStep {
  /** An `answer` is the wallet's, to a request. */
  kind: 'prompt' | 'tool' | 'transaction' | 'answer' | 'reply' | 'check' | 'error'
  /** Twice the turn's number, and one more for what follows its callback. Infinity is the end. */
  place: number
  text: string
  /** Shown, and never compared. */
  note?: string | undefined
  status?: CheckResult['status']
  /** What it is compared by, each value under its path. */
  fields: Map<string, string>
}

const maxDepth = 12

/** JSON is opened wherever it stands, so that its layout and the order of its keys do not count. */
function flatten(given: unknown, path: string, depth = 0): [string, string][] {
  if (given === undefined) return []
  const value =
    (typeof given === 'string' && /^\s*[[{]/.test(given) && tryParseJson(given)) || given
  const inner = value && typeof value === 'object' && depth < maxDepth ? Object.entries(value) : []
  if (inner.length === 0) return [[path, typeof value === 'string' ? value : stringifyJson(value)]]
  return inner.flatMap(([key, part]) => flatten(part, path ? `${path}.${key}` : key, depth + 1))
}

const flat = (value: object) => new Map(flatten(value, ''))

/** Its state is left out, since that depends on how far the run went on after it. */
function transactionStep(card: Card, review: CardSummary | undefined, place: number): RunStep {
  const { chainId, from, steps, state, simulation } = card
  // The card's own `blockedBy` lasts only until the wallet answers.
  const blocked = (simulation && revertOf(simulation)) ?? card.review?.blockedBy
  const labels = steps.flatMap(({ label }) => label ?? []).join(', ')
  const payloads = steps.map(({ payload }, index) => [`step ${index + 1}`, payload ?? 'unknown'])
  return {
    kind: 'transaction',
    place,
    text: review?.headline ?? (labels || 'A transaction'),
    note: state,
    fields: flat({ chain: chainId, from, blocked, ...Object.fromEntries(payloads) }),
  }
}

function answerStep(card: Card, place: number): RunStep[] {
  if (card.request.length === 0 || isLive(card)) return []
  const result = card.steps.flatMap(({ hash }) => hash ?? [])
  return [{ kind: 'answer', place, text: card.state, fields: flat({ text: card.state, result }) }]
}

/**
 * The wallet's answer later overwrites the result of the call that asked for it. Both the request
 * and the answer are steps of their own, so such a call counts as it was when it was `made`.
 */
function toolFields(tool: ToolCall, made: ToolCall = tool): RunStep['fields'] {
  const { args, result, status, error, role, roleGuessed } = tool
  if (roleGuessed || (role !== 'commit' && role !== 'sign'))
    return flat({ arguments: args, status, error, result })
  return flat({ arguments: args, status: made.status, error: made.error }).set(
    'record',
    result ?? '',
  )
}

function checkStep({ turn, title, status, expected, observed }: CheckResult): RunStep {
  const place = 2 * (turn ?? Infinity)
  const fields = flat({ expected, status })
  return { kind: 'check', place, text: title, note: observed, status, fields }
}

const said = (kind: RunStep['kind'], place: number, text: string): RunStep[] =>
  text ? [{ kind, place, text, fields: new Map([['text', text]]) }] : []

/** All that a run did and was judged by, in order. */
export function stepsOf(run: JourneyRun): RunStep[] {
  const log = new ThreadLog()
  log.apply(run.log)
  const { thread } = log
  const titleOf = callTitles(entriesOf(thread))
  const cards = cardsOf(thread)
  // Reviews do not name their cards, so they can be matched only where every card has one.
  const reviews = run.reviews?.length === cards.length ? run.reviews : []

  const finished = run.log
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === 'tool' && event.status !== 'running' ? event : []))
  const firstResults = new Map(finished.toReversed().map((tool) => [tool.key, tool]))

  function stepsIn({ id, entries }: Turn, place: number): RunStep[] {
    const words = entries.flatMap((entry) =>
      entry.type === 'message' && (entry.sender === 'agent' || entry.sender === 'error')
        ? entry.text
        : [],
    )
    return [
      ...toolsIn(entries).map((tool): RunStep => {
        const fields = toolFields(tool, firstResults.get(tool.key))
        return { kind: 'tool', place, text: titleOf(tool), fields }
      }),
      ...cards.flatMap((card, index) =>
        card.turnId === id ? transactionStep(card, reviews[index], place) : [],
      ),
      ...said('reply', place, words.join('\n\n')),
      ...cards.flatMap((card) => (card.turnId === id ? answerStep(card, place | 1) : [])),
    ]
  }

  let number = 0
  const played = [...thread.turns.values()].flatMap((turn) => {
    const isPrompted = number === 0 || run.turns[number]?.turnId === turn.id
    if (isPrompted) number++
    return stepsIn(turn, isPrompted ? 2 * number : 2 * number + 1)
  })
  const errorPlace = 2 * Math.max(number, 1) + 1
  return [
    ...run.turns.flatMap(({ prompt }, index) => said('prompt', 2 * (index + 1), prompt)),
    ...played,
    ...said('error', errorPlace, run.error?.message ?? ''),
    ...run.checks.map(checkStep),
  ].sort((a, b) => (a.place === b.place ? 0 : a.place - b.place))
}

export function placeName(place: number): string {
  if (place === Infinity) return 'At the end'
  return place % 2 === 0 ? `Turn ${place / 2}` : `After turn ${(place - 1) / 2}`
}
