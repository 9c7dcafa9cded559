import * as z from 'zod/mini'
import { fieldsOf } from '../../base/fields-of.ts'
import { parseIfText } from '../../base/json.ts'
import { lenient } from '../../base/schemas.ts'
import type { Payload } from '../../thread/request.ts'
import type { WalletState } from '../../thread/session.ts'
import { readMessage, readTransaction, unsupported } from '../read-payload.ts'
import { snakeCaseKeys } from '../snake-case-keys.ts'
import type { Dialect } from './dialects.ts'

/** Only the wallet's own fields are sent. The server owns what is pending. */
export function writeUserState(wallet: WalletState | undefined, { hasFlatState }: Dialect): string {
  const account = wallet && { address: wallet.address, chain_id: wallet.chainId }
  const connection = { is_connected: wallet !== undefined }
  const ext = { client_type: 'web_ui' }
  return JSON.stringify(
    hasFlatState ? { ...account, ...connection, ext } : { connection, evm: account, ext },
  )
}

/** A transaction or a signature that the server holds for the wallet. */
export interface Pending {
  number: number
  isSignature: boolean
  label: string | undefined
  tag: string | undefined
  payload: Payload
  /** Something else is already signing or sending it. */
  isTaken: boolean
}

const fields = (value: unknown) => fieldsOf(snakeCaseKeys(value))
const text = lenient(z.string())

/** Reads flat and nested state in either letter case, since one backend may send both. */
export function readPending(wire: unknown): Pending[] {
  const state = fields(parseIfText(wire))
  const pending = fields(state.pending)
  const wallet = { ...state, ...fields([state.evm].flat()[0]) }

  function read(
    map: unknown,
    isSignature: boolean,
    toPayload: (record: Record<string, unknown>) => Payload,
  ): Pending[] {
    return Object.entries(fieldsOf(map)).flatMap(([id, value]) => {
      const record = fields(value)
      if (!/^\d{1,15}$/.test(id)) return []
      return {
        number: Number(id),
        isSignature,
        label: text.parse(record.label) ?? text.parse(record.description),
        tag: text.parse(record.kind),
        payload: toPayload(record),
        isTaken:
          record.current_lifecycle === 'inflight' ||
          record.current_lifecycle === 'awaiting_aa_signature',
      }
    })
  }

  const solana = (record: unknown) =>
    unsupported('It is a Solana request, and the playground signs only on EVM chains.', record)
  return [
    ...read(pending.evm_txs ?? state.pending_txs, false, (record) =>
      readTransaction({
        ...record,
        chain_id: record.chain_id ?? wallet.chain_id,
        from: record.from ?? wallet.address,
        value: record.value ?? record.value_wei,
        data: record.data || '0x',
      }),
    ),
    ...read(pending.evm_sigs ?? state.pending_eip712s, true, (record) => {
      const given = record.typed_data ?? record['712_typed_data']
      const typedData = parseIfText(given)
      const signedFor = fieldsOf(fieldsOf(typedData).domain).chainId
      return readMessage({
        chainId: record.chain_id ?? signedFor ?? wallet.chain_id,
        signer: record.signer ?? wallet.address,
        typedData,
        text: typedData ? undefined : record.non_typed_data,
      })
    }),
    ...read(pending.svm_ixs, false, solana),
    ...read(pending.svm_sigs, true, solana),
  ]
}
