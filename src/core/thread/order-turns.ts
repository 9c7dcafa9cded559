import type { Thread, Turn } from './thread.ts'

/** Turns in reading order: the App's follow-up to a wallet request sits under the turn that asked. */
export function orderTurns({ turns, steps, staged }: Pick<Thread, 'turns' | 'steps' | 'staged'>) {
  const askedIn = new Map<string, string>()
  for (const step of steps.values()) {
    const turnId = step.turnId ?? staged.get(step.stageId ?? '')?.turnId
    if (turnId) askedIn.set(step.requestId, turnId)
  }

  const groups: Turn[][] = []
  const groupOf = new Map<string, Turn[]>()
  for (const turn of turns.values()) {
    const parent = turn.cause && groupOf.get(askedIn.get(turn.cause) ?? '')
    const group = parent || []
    if (!parent) groups.push(group)
    group.push(turn)
    groupOf.set(turn.id, group)
  }
  return groups.flat()
}
