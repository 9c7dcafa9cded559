import type { Conversation } from './conversation.ts'
import type { LiveText } from './events.ts'
import { isSettled } from './request.ts'
import { answerOf, type Thread, type Turn } from './thread.ts'

export interface TurnEnd {
  /** `wallet`: the App has asked for a signature, and has no closing words until it gets one. */
  ending: 'answered' | 'wallet' | 'unanswered' | 'failed' | 'interrupted'
  turn: Turn
}

interface Options {
  /** How many turns the thread had before the one to wait for. */
  after?: number
  /** How long an answer or a wallet request may trail the state that announces it. */
  lateMs?: number
}

function walletRequest({ steps }: Thread): 'none' | 'partial' | 'whole' {
  const all = [...steps.values()]
  const open = all.find((step) => !isSettled(step))
  if (!open) return 'none'
  const members = all.filter(({ requestId }) => requestId === open.requestId)
  return members.length < open.count ? 'partial' : 'whole'
}

/**
 * Resolves once the App has nothing more to do without the user. The caller sends the message and
 * follows the conversation. Rejects with the signal's reason, or with what ended the link.
 */
export function awaitTurn(
  { store }: Conversation,
  signal: AbortSignal,
  { after = 0, lateMs = 60_000 }: Options = {},
): Promise<TurnEnd> {
  let timer: ReturnType<typeof setTimeout> | undefined
  /** The latest live text, and the finished message that came before it. */
  let writing: { liveText: LiveText; follows: string | undefined } | undefined
  let check = (_isOverdue?: boolean) => {}
  const onChange = () => check()

  function endOf(turn: Turn, isOverdue: boolean): TurnEnd['ending'] | undefined {
    const { thread, liveTexts } = store.getState()
    const answer = answerOf(turn)
    const liveText = [...liveTexts.values()].findLast(({ turnId }) => turnId === turn.id)
    if (liveText && liveText !== writing?.liveText) writing = { liveText, follows: answer?.key }

    if (turn.state === 'running') return undefined
    if (turn.state === 'failed' || turn.state === 'interrupted') return turn.state
    const request = walletRequest(thread)
    if (turn.state === 'complete' && answer) {
      // A remark on the way looks like the answer, until the text that followed it is stored.
      const isRemark =
        writing?.follows === answer.key && !answer.text.startsWith(writing.liveText.text)
      return isOverdue || (!isRemark && request !== 'partial') ? 'answered' : undefined
    }
    if (turn.state === 'waiting' && request === 'whole') return 'wallet'
    if (isOverdue) return request === 'none' ? 'unanswered' : 'wallet'
  }

  const unsubscribe = store.subscribe(onChange)
  signal.addEventListener('abort', onChange)
  return new Promise<TurnEnd>((resolve, reject) => {
    check = (isOverdue = false) => {
      if (signal.aborted) return reject(signal.reason)
      const { thread, link } = store.getState()
      const turn = [...thread.turns.values()].slice(after).findLast(({ state }) => state)
      const ending = turn && endOf(turn, isOverdue)
      if (ending) return resolve({ ending, turn })
      if (link.state === 'ended') return reject(link.error)
      if (turn && turn.state !== 'running') timer ??= setTimeout(() => check(true), lateMs)
      else {
        clearTimeout(timer)
        timer = undefined
      }
    }
    check()
  }).finally(() => {
    clearTimeout(timer)
    unsubscribe()
    signal.removeEventListener('abort', onChange)
  })
}
