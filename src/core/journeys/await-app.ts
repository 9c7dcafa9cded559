import { withRetry } from 'viem'
import { isUncertain, PlaygroundError } from '../base/errors.ts'
import { sleep } from '../base/sleep.ts'
import { awaitTurn, type TurnEnd } from '../thread/await-turn.ts'
import type { Conversation } from '../thread/conversation.ts'
import { throwIfModelFailed } from '../thread/model-failure.ts'
import type { Link } from '../thread/session.ts'
import { activeTurn, type Thread } from '../thread/thread.ts'
import { defaultTimeoutSeconds } from './checks/plan-checks.ts'

export type Ending = TurnEnd['ending'] | 'timeout'

interface Limits {
  signal: AbortSignal
  seconds: number | undefined
}

const longestTimerMs = 2 ** 31 - 1
const wakePollMs = 25
/** Every adapter has asked again at least three times by then. */
const outageMs = 8000
const blipMs = 3500

/** Repeats a request that is safe to repeat, for as long as a blip may last. */
export function despiteBlip<Result>(request: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + blipMs
  return withRetry(request, {
    delay: 500,
    retryCount: Infinity,
    shouldRetry: ({ error }) => isUncertain(error) && Date.now() < deadline,
  })
}

const outageOf = (link: Link) =>
  link.state === 'reconnecting' && isUncertain(link.error) ? link.error : undefined

/** Tells of a backend that has stopped answering. One that only asks for a pause is alive. */
export function watchForOutage(
  { store }: Conversation,
  until: AbortSignal,
  onOutage: (error: PlaygroundError) => void,
): void {
  let timer: ReturnType<typeof setTimeout> | undefined
  const unsubscribe = store.subscribe(({ link }) => {
    const outage = outageOf(link)
    if (!outage) {
      clearTimeout(timer)
      timer = undefined
      return
    }
    timer ??= setTimeout(() => {
      const { code, message } = outage
      onOutage(
        new PlaygroundError(code, 'The backend stopped answering during the run.', {
          hint: 'Check that it is running, and run again.',
          detail: message,
        }),
      )
    }, outageMs)
  })
  until.addEventListener('abort', () => {
    clearTimeout(timer)
    unsubscribe()
  })
}

export function hasFinished(ending: Ending): boolean {
  return ending === 'answered' || ending === 'wallet' || ending === 'unanswered'
}

/** Waits for the turn that comes after the thread's first `after` turns. */
export async function awaitEnding(
  conversation: Conversation,
  after: number,
  { signal, seconds = defaultTimeoutSeconds }: Limits,
): Promise<Ending> {
  const timeout = AbortSignal.timeout(Math.min(seconds * 1000, longestTimerMs))
  try {
    const { ending } = await awaitTurn(conversation, AbortSignal.any([signal, timeout]), { after })
    throwIfModelFailed(conversation.state.thread)
    return ending
  } catch (error) {
    if (!timeout.aborted) throw error
    // A backend that cannot be reached says nothing about the App.
    const { link } = conversation.state
    if (link.state === 'reconnecting') throw link.error
    return 'timeout'
  }
}

/**
 * Waits for what the App does about a wallet's outcome: in a new turn, in the one that waited in
 * `before`, or, if it has not started within `wakeMs`, not at all.
 */
export async function awaitFollowUp(
  conversation: Conversation,
  before: Thread,
  limits: Limits & { wakeMs: number },
): Promise<Ending> {
  const waiting = activeTurn(before)
  const deadline = Date.now() + limits.wakeMs
  // Silence says nothing of the App while its backend cannot be heard.
  while (Date.now() < deadline || outageOf(conversation.state.link)) {
    limits.signal.throwIfAborted()
    const { thread, link } = conversation.state
    const hasResumed = waiting && thread.turns.get(waiting.id)?.state !== 'waiting'
    if (
      hasResumed ||
      (waiting && thread.steps.size > before.steps.size) ||
      thread.turns.size > before.turns.size
    )
      return awaitEnding(conversation, thread.turns.size - 1, limits)
    if (link.state === 'ended') throw link.error
    await sleep(wakePollMs)
  }
  return 'unanswered'
}
