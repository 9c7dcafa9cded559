import { groupBy } from '#core/base/group-by.ts'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import { promptOf, type Turn } from '#core/thread/thread.ts'
import { extend, type Span, type Timeline } from './lay-out-turn.ts'

/**
 * The older protocols name no turns. There a turn has the steps in its own place, but only if the
 * sandbox and the page count as many turns, and agree on the prompt.
 */
export function stepsOfTurn(turn: Turn, turns: readonly Turn[], steps: readonly ModelStep[]) {
  const groups = groupBy(steps, ({ turnId }) => turnId)
  const named = groups.find(([first]) => first?.turnId === turn.id)
  if (named || groups.length !== turns.length) return named ?? []
  const placed = groups[turns.indexOf(turn)] ?? []
  const prompt = placed[0]?.added.findLast(({ from }) => from === 'user')?.text
  const isAnothers = turns.some(({ id }) => id === placed[0]?.turnId)
  return !isAnothers && prompt === promptOf(turn)?.text ? placed : []
}

/** Where a turn of the builder's own App spent its time, as the sandbox measured it. */
export function layOutSteps(
  { entries }: Pick<Turn, 'entries'>,
  steps: readonly ModelStep[],
): Timeline | undefined {
  const start = steps[0]?.startedAt ?? 0
  const spans: Span[] = []
  const rows = new Map<string, Span[]>()

  function spend(on: Span['on'], at: number | undefined, ms: number | undefined): Span[] {
    if (at === undefined || ms === undefined) return []
    const reached = spans.at(-1)?.to ?? 0
    const from = Math.max(reached, at - start)
    const span = { on, from, to: Math.max(from, at - start + ms) }
    extend(spans, { on: 'host', from: reached, to: from })
    extend(spans, span)
    return span.to > from ? [span] : []
  }

  for (const step of steps) {
    // The model's time goes to the first thing that came of it.
    const unclaimed = spend('model', step.startedAt, step.ms)
    const said = entries.find(
      (entry) =>
        entry.type === 'message' &&
        entry.sender === 'agent' &&
        entry.text.trim() === step.text.trim() &&
        !rows.has(entry.key),
    )
    if (said) rows.set(said.key, unclaimed.splice(0))
    for (const { name, startedAt, ms } of step.calls) {
      if (startedAt === undefined) continue
      const ran = spend('tool', startedAt, ms)
      const call = entries.find(
        (entry) => entry.type === 'tool' && entry.name === name && !rows.has(entry.key),
      )
      if (call) rows.set(call.key, [...unclaimed.splice(0), ...ran])
    }
  }
  const totalMs = spans.at(-1)?.to
  return totalMs ? { kind: 'drawn', totalMs, isCoarse: false, spans, rows } : undefined
}
