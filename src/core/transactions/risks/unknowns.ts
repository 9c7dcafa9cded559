import { personalText } from '../messages/message-text.ts'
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

export const mayPayTwice: Rule = ({ steps, unresolved }) =>
  steps.flatMap(({ payload, index: step }) => {
    if (payload.kind !== 'call') return []
    // A second try usually has a fresh quote and deadline, so only the function is compared.
    const isAlike = unresolved.some(
      ({ chainId, from, to, data }) =>
        chainId === payload.chainId &&
        from === payload.from &&
        to === payload.to &&
        data.slice(0, 10) === payload.data.slice(0, 10),
    )
    const text =
      "An earlier transaction like this one may have been sent, and has not been found. If it was, you would pay twice. Look in your wallet's activity first."
    return isAlike ? { ...serious(text), step } : []
  })
