import { promptOf, type Thread, type Turn } from '#core/thread/thread.ts'

const callsTools = ({ entries }: Turn) => entries.some(({ type }) => type === 'tool')

/**
 * Leaves out a prompt that did nothing until it was sent again, as when the wallet was connected in
 * between. A journey has its wallet from the start, so there the App would act both times.
 */
export function withoutFalseStarts(thread: Thread): Thread {
  const turns = [...thread.turns.values()]
  const isFalseStart = (turn: Turn, index: number): boolean => {
    const prompt = promptOf(turn)
    const next = turns[index + 1]
    if (!prompt || !next || callsTools(turn) || promptOf(next)?.text !== prompt.text) return false
    return callsTools(next) || isFalseStart(next, index + 1)
  }
  const kept = turns.filter((turn, index) => !isFalseStart(turn, index))
  return { ...thread, turns: new Map(kept.map((turn) => [turn.id, turn])) }
}
