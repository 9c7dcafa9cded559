import { toHex } from 'viem'
import type { Answer, PinnedSource, Read } from '../chain/open-source.ts'
import {
  accountFields,
  accountMethods,
  emptyAccount,
  refusal,
  shortest,
  sortRead,
} from './sort-read.ts'
import { blockSchema, type TapedAccount, type TapedSource } from './source-schema.ts'

const inOrder = <Value>(entries: Iterable<[string, Value]>) =>
  Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)))

/** Passes a fork's reads on to `live`, and keeps the answers. The fork is given what a replay will be. */
export function recordSource(live: PinnedSource, chainId: number) {
  const { block } = live
  let header: TapedSource['block'] | undefined
  const accounts = new Map<string, TapedAccount>()
  const accountReads = new Map<string, Promise<TapedAccount>>()
  const reads = new Map<string, TapedSource['reads'][string]>()

  async function need(read: Read, signal: AbortSignal) {
    const answer = await live.ask(read, signal)
    if ('result' in answer) return answer.result
    throw new Error(`The fork's source refused ${read.method} (${answer.error.message}).`)
  }

  async function readAccount(address: string, signal: AbortSignal) {
    const params = [address, toHex(block)]
    const fields = await Promise.all(
      accountFields.map(async (field) => {
        const result = await need({ method: accountMethods[field], params }, signal)
        const value = field === 'code' ? String(result) : shortest(result)
        return value === emptyAccount[field] ? {} : { [field]: value }
      }),
    )
    const account: TapedAccount = Object.assign({}, ...fields)
    accounts.set(address, account)
    return account
  }

  function accountAt(address: string, signal: AbortSignal) {
    const reading = accountReads.get(address) ?? readAccount(address, signal)
    accountReads.set(address, reading)
    return reading
  }

  async function ask(read: Read, signal: AbortSignal): Promise<Answer> {
    const place = sortRead(read, chainId, block)
    switch (place.kind) {
      case 'fixed':
        return place.answer
      case 'account': {
        const account = await accountAt(place.address, signal)
        return { result: account[place.field] ?? emptyAccount[place.field] }
      }
      case 'slot': {
        const account = await accountAt(place.address, signal)
        const result = shortest(await need(read, signal))
        account.storage ??= {}
        account.storage[place.slot] = result
        return { result }
      }
      case 'block': {
        // These lists are most of a real block, and a fork has no use for them.
        const lists = { transactions: [], withdrawals: [] }
        header ??= { ...blockSchema.parse(await need(read, signal)), ...lists }
        return { result: header }
      }
      case 'other': {
        const answer = await live.ask(read, signal)
        // A provider's own words may name it, or the account.
        reads.set(place.key, 'error' in answer ? { refused: answer.error.code } : answer)
        return 'error' in answer ? refusal(answer.error.code) : answer
      }
    }
  }

  return {
    ask,
    block,
    /** Sorted, since reads arrive in any order. Nothing, if the fork never started. */
    taped(): TapedSource | undefined {
      const sorted = [...accounts].map(
        ([address, { storage, ...rest }]): [string, TapedAccount] => [
          address,
          { ...rest, ...(storage && { storage: inOrder(Object.entries(storage)) }) },
        ],
      )
      return header && { block: header, accounts: inOrder(sorted), reads: inOrder(reads) }
    },
  }
}
