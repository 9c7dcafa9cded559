import type { Address } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import type { StagedCall } from '../engine/batch-request.ts'
import type { SignatureRequest } from '../engine/signature-request.ts'
import type { Thread } from '../engine/thread.ts'
import type { Dialect } from './dialects.ts'
import { parseJson } from './read-request.ts'

export type Wallet = { address?: Address | undefined; chainId?: number | undefined; ext?: unknown }

const account = z.object({ address: z.nullish(addressSchema), chain_id: z.nullish(z.int()) })
const connection = z.object({ is_connected: z.optional(z.boolean()) })
const ext = z.optional(z.unknown())
const flatSchema = z.object({ ...account.shape, ...connection.shape, ext })
const nestedSchema = z.object({
  connection: z.optional(connection),
  evm: z.nullish(z.union([z.array(account), account])),
  ext,
})

function flatten({ userState }: Dialect, text: string): z.infer<typeof flatSchema> | undefined {
  if (userState === 'flat') return parseJson(text, flatSchema)
  const state = parseJson(text, nestedSchema)
  if (!state || (Array.isArray(state.evm) && userState !== 'wallet-list')) return undefined
  return { ...[state.evm].flat()[0], ...state.connection, ext: state.ext }
}

/** Nothing, if it can't be parsed. Another dialect's fields are unknown, and so name no wallet. */
export function readWallet(dialect: Dialect, text: string): Wallet | undefined {
  const state = flatten(dialect, text)
  if (!state) return undefined
  const { address, chain_id, is_connected, ext } = state
  if (is_connected === false) return { ext }
  return { address: address ?? undefined, chainId: chain_id ?? undefined, ext }
}

/** What the wallet is to sign, under the key that tells typed data from text. */
export function signable({ message }: SignatureRequest) {
  if (message.kind === 'typed-data') return { typed_data: message.typedData }
  return message.kind === 'personal' ? { non_typed_data: message.text } : {}
}

/** Renames one level only, so that typed data keeps its keys. */
function camelCase(record: object) {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [
      key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  )
}

function pendingCalls({ batches, staged }: Thread): StagedCall[] {
  const open = batches.flatMap(({ steps }) => steps.filter(({ outcome }) => !outcome))
  return [...open.map(({ call }) => call), ...staged]
}

export function userState(dialect: Dialect, wallet: Wallet, thread: Thread, chain_id: number) {
  const spell = dialect.userState === 'camel-case' ? camelCase : (record: object) => record
  const calls = Object.fromEntries(
    pendingCalls(thread).map(({ id, from, to, value, data, label, kind }) => {
      const record = { chain_id, from, to, value: `${value}`, gas: null, data, label, kind }
      return [id, spell({ ...record, ...dialect.stagedStatus })]
    }),
  )
  const signatures = Object.fromEntries(
    thread.signatureRequests
      .filter(({ outcome }) => !outcome)
      .map((request) => {
        const { stageNumber, signer, description } = request
        return [stageNumber, spell({ chain_id, signer, description, ...signable(request) })]
      }),
  )
  const { address = null, chainId = null, ext = null } = wallet
  const evm = spell({ address, chain_id: chainId, ens_name: null })
  const connection = spell({ is_connected: address !== null })
  if (dialect.userState === 'flat') {
    const next_id = thread.stagedCount + 1
    return { ...evm, ...connection, ext, next_id, pending_txs: calls, pending_eip712s: signatures }
  }
  const wallets = address ? [evm] : []
  return {
    connection,
    evm: dialect.userState === 'wallet-list' ? wallets : evm,
    pending: spell({ evm_txs: calls, evm_sigs: signatures }),
    ext,
  }
}
