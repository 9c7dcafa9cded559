import { addressSchema } from '../../base/address.ts'
import type { MessagePayload } from '../../thread/request.ts'
import { type DecodeContext, scopeOf } from '../decode/decode-call.ts'
import { firstReading } from '../decode/decoder.ts'
import { decoders } from '../decode/decoders.ts'
import type { Intent } from '../decode/intent.ts'
import { parseTypedData } from './typed-data.ts'

/** What a signature would allow. */
export function decodeMessage(payload: MessagePayload, context: DecodeContext): Intent[] {
  if (payload.kind === 'personal') return [{ kind: 'sign', subject: 'a message' }]
  const data = parseTypedData(payload.json)
  const contract = addressSchema.safeParse(data.domain.verifyingContract).data
  const scope = { ...scopeOf(payload, context), contract }
  const intents = firstReading(decoders, ({ message }) => message?.(data, scope))
  if (intents.length > 0) return intents
  return [{ kind: 'sign', subject: `a message of type ${data.primaryType}` }]
}
