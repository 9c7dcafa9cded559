import type { Address } from 'viem'
import type { Descriptions } from '../../thread/description.ts'
import type { Payload } from '../../thread/request.ts'
import type { Intent } from '../decode/intent.ts'

/** A call or a typed message that our own decoders cannot put into words. */
export type Subject = Extract<Payload, { kind: 'call' | 'typed-data' }>

/** What a descriptor could be asked about this intent of a step. It may be a call inside the step's. */
export function subjectOf(intent: Intent, payload: Payload): Subject | undefined {
  if (payload.kind === 'unsupported') return undefined
  if (intent.kind === 'sign') return payload.kind === 'typed-data' ? payload : undefined
  if ((intent.kind !== 'call' && intent.kind !== 'unknown') || !intent.calldata) return undefined
  const { target: to, value, calldata } = intent
  return { kind: 'call', chainId: payload.chainId, to, value, ...calldata }
}

/** No digest, so that a recording which erases a signature from a request erases it here alike. */
export function subjectKey(subject: Subject): string {
  const asked = subject.kind === 'call' ? [subject.to, subject.value, subject.data] : subject.json
  return [subject.chainId, subject.from, asked].flat().join(' ')
}

export function contractOf(subject: Subject): Address | undefined {
  return subject.kind === 'call' ? subject.to : JSON.parse(subject.json).domain.verifyingContract
}

/** The intent stays opaque, so a descriptor takes no warning away. */
export function withDescription(
  intent: Intent,
  payload: Payload,
  descriptions: Descriptions | undefined,
): Intent {
  const subject = descriptions?.size ? subjectOf(intent, payload) : undefined
  const described = subject && descriptions?.get(subjectKey(subject))
  return described ? { ...intent, described } : intent
}

/** What a card's steps hold that neither a decoder nor a descriptor has put into words. */
export function undescribed(steps: { payload: Payload; intents: Intent[] }[]): Subject[] {
  return steps.flatMap(({ payload, intents }) =>
    intents.flatMap((one) => (!one.described && subjectOf(one, payload)) || []),
  )
}
