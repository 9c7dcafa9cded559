import * as z from 'zod/mini'
import { stringifyJson } from '../../json.ts'
import { addressSchema, amountSchema, chainIdSchema, hexSchema, maybe } from '../../schemas.ts'
import type { Payload } from '../../transactions/request.ts'
import { fieldsOf } from '../host-tools.ts'

const callFields = { to: addressSchema, value: maybe(amountSchema), data: hexSchema }

const transactionSchema = z.object({ chain_id: chainIdSchema, from: addressSchema, ...callFields })

export function unsupported(reason: string, raw: unknown): Payload {
  return { kind: 'unsupported', reason, raw: stringifyJson(raw) }
}

/** Reads a transaction as a review lists it. */
export function readTransaction(wire: unknown): Payload {
  const parsed = transactionSchema.safeParse(wire)
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.join('.') || 'content'
    return unsupported(`Its "${field}" cannot be read exactly, so it cannot be signed.`, wire)
  }
  const { chain_id, from, to, value = 0n, data } = parsed.data
  return { kind: 'call', chainId: chain_id, from, to, value, data }
}

/** Reads what a Commit hands to the wallet. */
export function readSignable(wire: unknown): Payload {
  const { kind, chain_id, signer, transaction } = fieldsOf(wire)
  if (kind === 'evm_transaction') {
    return readTransaction({ ...fieldsOf(transaction), chain_id, from: signer })
  }
  return unsupported(`The playground cannot sign a request of kind "${String(kind)}".`, wire)
}
