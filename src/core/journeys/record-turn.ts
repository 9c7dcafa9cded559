import { formatDuration } from '../base/format.ts'
import { answerOf, type Turn } from '../thread/thread.ts'
import { type Ending, hasFinished } from './await-app.ts'
import type { Evidence, Judgement } from './checks/check.ts'
import { troublesIn } from './conduct/thread-findings.ts'
import type { TurnRecord } from './run.ts'

interface TakenTurn {
  prompt: string
  turn: Turn | undefined
  ending: Ending
  durationMs: number
  firstWordMs: number | undefined
}

/** What a run keeps of a turn, and whether that turn finished. */
export function recordTurn(
  { turn, ending, ...taken }: TakenTurn,
  { tools, titleOf, entries, gaps }: Evidence,
  needsAnswer = false,
): { record: TurnRecord; finish: Judgement } {
  const said = (turn?.entries ?? []).flatMap((entry) =>
    entry.type === 'message' && entry.sender !== 'user' ? entry.text : [],
  )
  const isAnswered = Boolean(ending === 'answered' && turn && answerOf(turn)?.text.trim())
  const toolErrors = troublesIn(entries).filter(({ isCertain }) => isCertain).length
  const record = {
    ...taken,
    turnId: turn?.id,
    tools: tools.map(titleOf),
    answer: said.join('\n\n'),
    isAnswered,
    toolErrors: toolErrors === 0 && gaps.calls ? undefined : toolErrors,
  }
  const judged = (holds: boolean | undefined, observed: string) => ({
    record,
    finish: { holds, observed },
  })
  const took = taken.durationMs < 1000 ? 'under a second' : formatDuration(taken.durationMs)
  if (!hasFinished(ending)) {
    const how = ending === 'timeout' ? 'was still running' : `ended as ${ending}`
    return judged(false, `It ${how} after ${took}`)
  }
  if (isAnswered || !needsAnswer) return judged(true, `It took ${took}`)
  const how = ending === 'wallet' ? 'asked the wallet' : 'ended'
  // An event that could not be read may have been the answer.
  return judged(gaps.words ? undefined : false, `It ${how} with no answer`)
}
