import type { Address } from 'viem'
import { addressesIn } from '../base/address.ts'
import { decodeCall } from '../evm/decode/decode-call.ts'
import { counterpartiesOf } from '../evm/decode/roles.ts'
import { decodeMessage } from '../evm/messages/decode-message.ts'
import { cardsOf } from '../thread/cards.ts'
import type { Payload } from '../thread/request.ts'
import type { Thread } from '../thread/thread.ts'

/** An address that the user would recognise, and so one that is worth imitating. */
export interface Acquaintance {
  address: Address
  how: 'paid' | 'approved' | 'typed' | 'mistyped'
}

/** Every card asks about the whole journal, each time that it is drawn. */
const byPayload = new WeakMap<Payload, Acquaintance[]>()

function dealtWith(payload: Payload): Acquaintance[] {
  if (payload.kind === 'unsupported') return []
  const context = { facts: {}, abis: {} }
  const found =
    byPayload.get(payload) ??
    (payload.kind === 'call'
      ? decodeCall(payload, context)
      : decodeMessage(payload, context)
    ).flatMap(counterpartiesOf)
  byPayload.set(payload, found)
  return found
}

const byTurns = new WeakMap<Thread['turns'], Acquaintance[]>()

/** The addresses in the user's own messages. */
export function typedIn({ turns }: Pick<Thread, 'turns'>): Acquaintance[] {
  const found =
    byTurns.get(turns) ??
    [...turns.values()]
      .flatMap(({ entries }) => entries)
      .flatMap((entry) =>
        entry.type === 'message' && entry.sender === 'user' ? addressesIn(entry.text) : [],
      )
      .map(({ address, isMistyped }): Acquaintance => {
        return { address, how: isMistyped ? 'mistyped' : 'typed' }
      })
  byTurns.set(turns, found)
  return found
}

function landedIn(thread: Thread): Payload[] {
  return cardsOf(thread).flatMap(({ steps }) =>
    steps.flatMap(({ status, payload }) => (status === 'Confirmed' && payload) || []),
  )
}

/** `landed` is what the user has signed, oldest first. With no journal, the thread is all there is. */
export function acquaintancesOf(thread: Thread, landed = landedIn(thread)): Acquaintance[] {
  return [...landed.flatMap(dealtWith), ...typedIn(thread)]
}
