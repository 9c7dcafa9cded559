import { personalText } from '../messages/message-text.ts'
import type { CallPayload } from '../request.ts'
import { isConfirmed } from '../simulation.ts'
import { caution, eachIntent, type Rule, serious } from './rule.ts'

export const unconfirmed: Rule = ({ simulation }) => {
  if (simulation?.chain.verdict !== 'unavailable' || simulation.backend.verdict === 'reverted')
    return []
  return [
    isConfirmed(simulation)
      ? caution('Only the backend simulated this. It could not be checked against the chain.')
      : serious(
          'No simulation could confirm that this works. It may fail and cost gas, or do something other than it seems.',
        ),
  ]
}

export const unreadable = eachIntent((intent, _context, { payload }) => {
  if (intent.kind === 'unknown') {
    return caution(
      'This call cannot be decoded, so most checks cannot see into it. Go by the simulated changes.',
    )
  }
  if (intent.kind === 'call') {
    return caution(
      `We can read the arguments of ${intent.name} but do not know what it does. Go by the simulated changes.`,
    )
  }
  if (intent.kind === 'sign' && payload.kind === 'typed-data') {
    return caution(
      'We do not know what this kind of message authorises. A signature alone can trade or move tokens, so read every field.',
    )
  }
  // A smart account or an exchange may take a signed hash as an order.
  return (
    payload.kind === 'personal' &&
    personalText(payload.bytes) === undefined &&
    serious(
      'This message is not readable text, so there is no telling what signing it would authorise.',
    )
  )
})

export const unknownMiddleman = eachIntent((intent, { words }) => {
  const middleman = intent.relay ?? ('router' in intent ? intent.router : undefined)
  if (!middleman || !words.isStranger(middleman)) return false
  return {
    ...caution(
      `This goes through ${words.party(middleman)}, which we do not recognise, so it may not do as the call asks. Go by the simulated changes.`,
    ),
    subject: middleman,
  }
})

/** A second try usually has a fresh quote and deadline, so only the function and a payee are compared. */
function purposeOf({ chainId, from, to, data }: CallPayload): string {
  const isTransfer = data.startsWith('0xa9059cbb')
  return [chainId, from, to, data.slice(0, isTransfer ? 74 : 10)].join()
}

export const mayPayTwice: Rule = ({ steps, unresolved }) => {
  const earlier = new Set(unresolved.map(purposeOf))
  return steps.flatMap(({ payload, intents, index: step }) => {
    // Setting the same allowance again pays nothing.
    const onlyAllows = intents.every((one) => one.kind === 'allow' && !one.adds)
    if (payload.kind !== 'call' || onlyAllows || !earlier.has(purposeOf(payload))) return []
    const text =
      "An earlier transaction like this one is still on its way, or may have gone through. With both, you would pay twice. Look in your wallet's activity first."
    return { ...serious(text), step }
  })
}
