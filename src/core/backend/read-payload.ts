import { stringToHex } from 'viem'
import * as z from 'zod/mini'
import { addressSchema, wrongChecksum } from '../base/address.ts'
import { fieldsOf } from '../base/fields-of.ts'
import { stringifyJson } from '../base/json.ts'
import { amountSchema, chainIdSchema, hexSchema, maybe } from '../base/schemas.ts'
import { readTypedData } from '../evm/messages/typed-data.ts'
import type { Payload } from '../thread/request.ts'

const callFields = { to: addressSchema, value: maybe(amountSchema), data: hexSchema }

const transactionSchema = z.object({ chain_id: chainIdSchema, from: addressSchema, ...callFields })

export function unsupported(reason: string, raw: unknown): Payload {
  return { kind: 'unsupported', reason, raw: stringifyJson(raw) }
}

/** Reads a transaction as a review lists it. */
export function readTransaction(wire: unknown): Payload {
  const parsed = transactionSchema.safeParse(wire)
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    const field = issue?.path.join('.') || 'content'
    return issue?.message === wrongChecksum
      ? unsupported(
          `It cannot be signed, because of its "${field}" address. ${wrongChecksum}.`,
          wire,
        )
      : unsupported(`Its "${field}" cannot be read exactly, so it cannot be signed.`, wire)
  }
  const { chain_id, from, to, value = 0n, data } = parsed.data
  return { kind: 'call', chainId: chain_id, from, to, value, data }
}

const signatureRequestSchema = z.object({ chainId: chainIdSchema, signer: addressSchema })

/** Reads a request to sign typed data or a personal message. */
export function readMessage(wire: {
  chainId: unknown
  signer: unknown
  typedData?: unknown
  text?: unknown
}): Payload {
  const request = signatureRequestSchema.safeParse(wire).data
  if (!request) return unsupported('Its signer or chain cannot be read.', wire)
  const signer = { chainId: request.chainId, from: request.signer }
  if (typeof wire.text === 'string') {
    // Hex stands for raw bytes, and anything else for its own UTF-8.
    const bytes = hexSchema.safeParse(wire.text).data ?? stringToHex(wire.text)
    return { kind: 'personal', ...signer, bytes }
  }
  const typedData = readTypedData(wire.typedData)
  if ('problem' in typedData) return unsupported(`It cannot be signed: ${typedData.problem}.`, wire)
  return { kind: 'typed-data', ...signer, ...typedData }
}

/** Reads one of the `payloads` of a request to sign, as a review or an Action lists them. */
export function readSignPayload(
  wire: unknown,
  request: { chainId: unknown; signer: unknown },
): Payload {
  const { kind, typed_data, message } = fieldsOf(wire)
  if (kind === 'evm_typed_data') return readMessage({ ...request, typedData: typed_data })
  if (kind === 'evm_personal') return readMessage({ ...request, text: message })
  return unsupported(`The playground cannot sign a request of kind "${String(kind)}".`, wire)
}

/** Reads what a Commit hands to the wallet. */
export function readSignable(wire: unknown): Payload {
  const { kind, chain_id, signer, transaction, message } = fieldsOf(wire)
  if (kind === 'evm_transaction') {
    return readTransaction({ ...fieldsOf(transaction), chain_id, from: signer })
  }
  if (kind === 'evm_message') {
    const { format, typed_data, message: text } = fieldsOf(message)
    const content = format === 'typed_data' ? { typedData: typed_data } : { text }
    return readMessage({ chainId: chain_id, signer, ...content })
  }
  return unsupported(`The playground cannot sign a request of kind "${String(kind)}".`, wire)
}
