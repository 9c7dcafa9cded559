import { shorten } from '../../base/format.ts'
import { personalText, visibleText } from '../../base/message-text.ts'
import { rolesOf } from '../../evm/decode/roles.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import {
  addressLeaves,
  leavesOf,
  parseTypedData,
  type TypedData,
} from '../../evm/messages/typed-data.ts'
import { isConfirmed } from '../../thread/simulation.ts'
import { bytesAlone, caution, eachIntent, serious, theSimulation, wholeRequest } from './rule.ts'

export const unconfirmed = wholeRequest(theSimulation, ({ simulation }) => {
  if (simulation?.chain.verdict !== 'unavailable' || simulation.backend.verdict === 'reverted')
    return []
  return [
    isConfirmed(simulation)
      ? caution('Only the backend simulated this. It could not be checked against the chain.')
      : serious(
          'No simulation could confirm that this works. It may fail and cost gas, or do something other than it seems.',
        ),
  ]
})

function unknownTypedData(data: TypedData, words: Wording) {
  const leaves = leavesOf(data)
  const token = addressLeaves(data).find(({ path, text }) => {
    const facts = words.facts[text]
    // Where the chain did not answer, the field's name has to do.
    return facts
      ? facts.decimals !== undefined || facts.isNft
      : /token|asset|currency|collateral/i.test(path)
  })
  if (token) {
    return serious(
      `This message names ${words.token(token.text)}, and we do not know what it authorises. A signature alone can trade or move tokens, so read every field.`,
    )
  }
  const hasTerms = leaves.some(
    ({ type, text }) => /^(address|u?int\d*)$/.test(type) || /\s/.test(text),
  )
  return !hasTerms && leaves.some(({ type }) => type === 'bytes32')
    ? serious(
        'This message is a bare hash. It stands for something that is not shown, so there is no telling what signing it would authorise.',
      )
    : caution(
        'We do not know what this kind of message authorises. A signature alone can trade or move tokens, so read every field.',
      )
}

export const unsignedFields = wholeRequest(bytesAlone, ({ steps }) =>
  steps.flatMap(({ payload, index: step }) => {
    if (payload.kind !== 'typed-data' || !payload.unsigned) return []
    const names = shorten(visibleText(payload.unsigned.join(', ')), 120)
    const text =
      payload.unsigned.length === 1
        ? `The field ${names} came with this message but is not signed, so it binds nobody.`
        : `The fields ${names} came with this message but are not signed, so they bind nobody.`
    return { ...caution(text), step }
  }),
)

export const unreadable = eachIntent(bytesAlone, ({ intent, payload }, { words }) => {
  if (intent.described && intent.kind !== 'sign') {
    return caution(
      'Only a descriptor says what this call does, so most checks cannot see into it. Go by the simulated changes.',
    )
  }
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
  if (intent.kind === 'sign' && payload.kind === 'typed-data')
    return unknownTypedData(parseTypedData(payload.json), words)
  // A smart account or an exchange may take a signed hash as an order.
  return (
    payload.kind === 'personal' &&
    personalText(payload.bytes) === undefined &&
    serious(
      'This message is not readable text, so there is no telling what signing it would authorise.',
    )
  )
})

export const unknownMiddleman = eachIntent(bytesAlone, ({ intent, payload }, { words }) => {
  const { venue, destinationChain } = rolesOf(intent)
  const middleman = [intent.relay, venue].find((one) => one && words.isStranger(one))
  if (!middleman) return false
  // No simulation follows a signature, or sees the far side of a bridge.
  const isSeen = payload.kind === 'call' && destinationChain === undefined
  return {
    ...caution(
      `This goes through ${words.party(middleman)}, which we do not recognise, so it may not do as the ${payload.kind === 'call' ? 'call' : 'message'} asks. ${isSeen ? 'Go by the simulated changes.' : 'Check its address.'}`,
    ),
    subject: middleman,
  }
})

// An order is held to its price whatever else it carries. Nothing holds what runs on another chain.
export const partlyRead = eachIntent(
  ({ intent }) => intent.leavesOut,
  ({ intent: { kind, leavesOut } }) =>
    kind === 'bridge' &&
    !!leavesOut &&
    caution(`Part of this cannot be read. ${leavesOut.replace(/\.$/, '')} is unknown.`),
)
