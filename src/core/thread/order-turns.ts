import type { Thread, Turn } from './thread.ts'

/** Turns in reading order: the App's follow-up to a wallet request sits under the turn that asked. */
export function orderTurns({ turns, steps, staged }: Pick<Thread, 'turns' | 'steps' | 'staged'>) {
  const askedIn = new Map<string, string>()
  for (const step of steps.values()) {
    const turnId = step.turnId ?? staged.get(step.stageId ?? '')?.turnId
    if (turnId) askedIn.set(step.requestId, turnId)
  }

  const all = [...turns.values()]
  const asking = new Set(askedIn.values())
  const firsts: Turn[] = []
  const followUps = new Map<Turn, Turn[]>()
  /** Only turns that asked for something are indexed, since a long thread has few of them. */
  const groupOf = new Map<string, Turn[]>()
  if (asking.size === 0) return all
  for (const turn of all) {
    let group = turn.cause ? groupOf.get(askedIn.get(turn.cause) ?? '') : undefined
    ;(group ?? firsts).push(turn)
    if (!asking.has(turn.id)) continue
    if (!group) {
      group = []
      followUps.set(turn, group)
    }
    groupOf.set(turn.id, group)
  }

  const ordered: Turn[] = []
  for (const turn of firsts) {
    ordered.push(turn)
    const group = followUps.get(turn)
    if (group) ordered.push(...group)
  }
  return ordered
}
