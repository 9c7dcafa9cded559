import type { CallPayload } from '../../thread/request.ts'
import { bytesAlone, serious, wholeRequest } from './rule.ts'

/** A second try usually has a fresh quote and deadline, so only the function and a payee are compared. */
function purposeOf({ chainId, from, to, data }: CallPayload): string {
  const isTransfer = data.startsWith('0xa9059cbb')
  return [chainId, from, to, data.slice(0, isTransfer ? 74 : 10)].join()
}

export const mayPayTwice = wholeRequest(bytesAlone, ({ steps, unresolved }) => {
  const earlier = new Set(unresolved.map(purposeOf))
  return steps.flatMap(({ payload, intents, index: step }) => {
    // Setting the same allowance again pays nothing.
    const onlyAllows = intents.every((one) => one.kind === 'allow' && !one.adds)
    if (payload.kind !== 'call' || onlyAllows || !earlier.has(purposeOf(payload))) return []
    const text =
      "An earlier transaction like this one is still on its way, or may have gone through. With both, you would pay twice. Look in your wallet's activity first."
    return { ...serious(text), step }
  })
})
