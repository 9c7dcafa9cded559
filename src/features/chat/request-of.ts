import type { WireEntry } from '#core/backend/wire/wire-log.ts'
import { promptOf, type Turn } from '#core/thread/thread.ts'

/** The request that started a turn, if the traffic still holds it and no other could be the one. */
export function requestOf(turn: Turn, traffic: readonly WireEntry[]): WireEntry | undefined {
  const text = promptOf(turn)?.text
  if (!text) return undefined
  const sends = traffic
    .filter((entry) => entry.type === 'exchange')
    .filter(
      ({ method, path, requestBody }) =>
        method === 'POST' &&
        (requestBody?.includes(JSON.stringify(text)) ||
          new URLSearchParams(path.split('?')[1]).get('message') === text),
    )
  const named = sends.find(({ answerBody }) => answerBody?.includes(JSON.stringify(turn.id)))
  // The session API's answers name no turn.
  return named ?? (sends.length === 1 && !sends[0]?.requestBody ? sends[0] : undefined)
}
