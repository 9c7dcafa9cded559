import { shorten } from '../../base/format.ts'
import { groupByKey } from '../../base/group-by.ts'
import { visibleText } from '../../base/message-text.ts'
import { isSafeToRepeat } from '../../evm/decode/intent.ts'
import type { CallPayload } from '../../thread/request.ts'
import { bytesAlone, type EarlierCall, serious, wholeRequest } from './rule.ts'

/** A second try usually has a fresh quote and deadline, so only the function and a payee are compared. */
function purposeOf({ chainId, from, to, data }: CallPayload): string {
  const isTransfer = data.startsWith('0xa9059cbb')
  return [chainId, from, to, data.slice(0, isTransfer ? 74 : 10)].join()
}

function whereIs({ thread }: EarlierCall): string {
  if (!thread) return 'Its card is in this thread.'
  return thread.title === undefined
    ? 'Its thread has been deleted.'
    : `Its card is in the thread “${shorten(visibleText(thread.title), 60)}”.`
}

export const mayPayTwice = wholeRequest(bytesAlone, ({ steps, unresolved }) => {
  const byPurpose = groupByKey(unresolved, purposeOf)
  return steps.flatMap(({ payload, intents, index: step }) => {
    if (payload.kind !== 'call' || intents.every(isSafeToRepeat)) return []
    const alike = byPurpose.get(purposeOf(payload)) ?? []
    const earlier = alike.find(({ hasLanded }) => hasLanded) ?? alike[0]
    if (!earlier) return []
    const text = earlier.hasLanded
      ? 'An earlier transaction like this one has landed. If this is a second try, you would pay twice.'
      : "An earlier transaction like this one is still on its way, or may have gone through. With both, you would pay twice. Look in your wallet's activity first."
    // A tick for what might happen does not cover what has.
    const subject = earlier.hasLanded ? 'landed' : 'open'
    return { ...serious(`${text} ${whereIs(earlier)}`), step, subject }
  })
})
