import type { LogChunk } from '../thread/events.ts'
import { isResumption } from '../thread/model-failure.ts'
import { isSettled } from '../thread/request.ts'
import type { WalletState } from '../thread/session.ts'
import { promptOf, type Thread, type Turn } from '../thread/thread.ts'

/** A prompt with all that resumed it, which a run that does not fail takes in one go. */
export interface Exchange extends Turn {
  /** Its own turns, and those that the wallet's answers started before the next prompt. */
  ids: (string | undefined)[]
  /** Absent where the thread does not say which wallet went with the prompt. */
  sent?: { wallet?: WalletState | undefined } | undefined
  /** The ids of the requests that the App made before the user answered any. */
  asked: string[]
  /** Those that the user answered before the next prompt, in order. They may be older. */
  answered: string[]
  /** Those that the App made about the answers. */
  followUps: string[]
}

/** A chat in the order in which it happened, which its log knows and its thread does not. */
export function retraceChat(thread: Thread, history: readonly LogChunk[]): Exchange[] {
  const events = history.flatMap((chunk) => chunk.events)
  const sends = events.filter((event) => event.type === 'wallet')
  const exchanges: Exchange[] = []
  let prompts = 0
  for (const turn of thread.turns.values()) {
    const last = exchanges.at(-1)
    const prompt = promptOf(turn)
    const sent = sends.findLast((send) => send.prompt === prompts)
    if (prompt) prompts++
    if (prompt && !(last && isResumption(turn))) {
      exchanges.push({ ...turn, ids: [turn.id], sent, asked: [], answered: [], followUps: [] })
    } else if (last) {
      const resumesPrompt = prompt && last.state === 'failed'
      if (resumesPrompt) {
        last.entries = [...last.entries, ...turn.entries.filter((entry) => entry !== prompt)]
        last.state = turn.state
      }
      last.ids.push(turn.id)
    }
  }

  const byTurn = new Map(exchanges.map(({ id }, index) => [id, index]))
  const [asked, answered] = [new Set<string>(), new Set<string>()]
  let at = 0
  const answer = (id: string) => {
    if (!answered.has(id)) exchanges[at]?.answered.push(id)
    answered.add(id)
  }
  for (const event of events) {
    const turnId = event.type === 'step' ? event.step.turnId : event.turnId
    at = Math.max(at, byTurn.get(turnId ?? '') ?? 0)
    const now = exchanges[at]
    if (event.type === 'outcome' && event.outcome.notice !== 'none') answer(event.outcome.requestId)
    if (event.type !== 'step' || !now) continue
    const { requestId } = event.step
    if (!asked.has(requestId)) now[now.answered.length > 0 ? 'followUps' : 'asked'].push(requestId)
    asked.add(requestId)
    if (isSettled(event.step)) answer(requestId)
  }
  return exchanges
}
