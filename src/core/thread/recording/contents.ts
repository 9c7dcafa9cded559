import type { Address } from 'viem'
import { cardsOf } from '../cards.ts'
import type { Thread } from '../thread.ts'
import { ThreadLog } from '../thread-log.ts'
import type { Recording } from './recording.ts'

/** The thread as it stands when the recording ends. */
export function finalThread({ frames, recordedAt }: Recording): Thread {
  const log = new ThreadLog()
  log.apply(frames.map(({ ms, events }) => ({ receivedAt: recordedAt + ms, events })))
  return log.thread
}

/** What a recording gives away, for its maker to see before saving it. */
export function contentsOf(recording: Recording) {
  const thread = finalThread(recording)
  const entries = [...thread.turns.values()].flatMap((turn) => turn.entries)
  const cards = cardsOf(thread)
  return {
    messages: entries.filter(({ type }) => type === 'message').length,
    toolCalls: entries.filter(({ type }) => type === 'tool').length,
    cards: cards.length,
    simulations: thread.simulations.size,
    hashes: cards.flatMap(({ steps }) => steps).filter(({ hash }) => hash).length,
    accounts: [...new Set(cards.flatMap(({ from }): Address[] => (from ? [from] : [])))],
    durationMs: recording.frames.at(-1)?.ms ?? 0,
  }
}
