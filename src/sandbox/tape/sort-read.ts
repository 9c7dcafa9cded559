import { toHex } from 'viem'
import type { Answer, Read } from '../chain/open-source.ts'

export const accountMethods = {
  balance: 'eth_getBalance',
  nonce: 'eth_getTransactionCount',
  code: 'eth_getCode',
} as const
export const accountFields = ['balance', 'nonce', 'code'] as const
export const emptyAccount = { balance: '0x0', nonce: '0x0', code: '0x' }

/** One spelling for each number, with no padding. */
export const shortest = (hex: unknown): string => toHex(BigInt(String(hex)))

export const refusal = (code: number): Answer => ({
  error: { code, message: "The fork's source refused this read." },
})

type Place =
  | { kind: 'account'; address: string; field: (typeof accountFields)[number] }
  | { kind: 'slot'; address: string; slot: string }
  | { kind: 'block' }
  | { kind: 'other'; key: string }
  /** Answered alike in a recording and a replay, and kept on no tape. */
  | { kind: 'fixed'; answer: Answer }

/** Where on a tape a read of the fork's source belongs. */
export function sortRead({ method, params }: Read, chainId: number, block: number): Place {
  const address = String(params[0]).toLowerCase()
  const isAtFork = params.at(-1) === toHex(block)
  const field = accountFields.find((field) => accountMethods[field] === method)
  if (field && isAtFork) return { kind: 'account', address, field }
  if (method === 'eth_getStorageAt' && isAtFork) {
    return { kind: 'slot', address, slot: shortest(params[1]) }
  }
  if (method === 'eth_getBlockByNumber' && params[0] === toHex(block)) return { kind: 'block' }
  if (method === 'eth_chainId') return { kind: 'fixed', answer: { result: toHex(chainId) } }
  // A run asks only after its own transactions, before they are mined. Their hashes change with the clock.
  if (method === 'eth_getTransactionReceipt' || method === 'eth_getTransactionByHash') {
    return { kind: 'fixed', answer: { result: null } }
  }
  return { kind: 'other', key: params.length > 0 ? `${method} ${JSON.stringify(params)}` : method }
}
