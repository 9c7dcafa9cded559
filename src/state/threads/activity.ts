import { hasEnded } from '#core/commit/commit-record.ts'
import type { ConversationState } from '#core/thread/conversation.ts'
import { isSettled } from '#core/thread/request.ts'
import { activeTurn } from '#core/thread/thread.ts'
import type { ThreadInfo } from '../storage/database.ts'

/** Whether more is to come by itself, or only once the user has been to the wallet. */
export function activityOf({ thread, outgoing, link }: ConversationState): ThreadInfo['activity'] {
  if (link.state === 'ended') return undefined
  if ((outgoing && outgoing.state !== 'unconfirmed') || activeTurn(thread)?.state === 'running')
    return 'running'
  let activity: ThreadInfo['activity']
  for (const step of thread.steps.values()) {
    if (step.followUp?.state === 'due') return 'running'
    const outcome = thread.outcomes.get(step.requestId)
    if (isSettled(step) || outcome?.notice === 'impossible') continue
    const isPending = outcome?.steps.some(({ progress }) => progress.state === 'pending')
    if (outcome && (isPending || hasEnded(outcome))) return 'running'
    activity = 'wallet'
  }
  // A turn can say that it waits before its request has arrived.
  return activity ?? (activeTurn(thread) && 'running')
}
