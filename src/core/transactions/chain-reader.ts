import {
  type Address,
  type Client,
  type Hash,
  isAddressEqual,
  type Transaction,
  TransactionNotFoundError,
  TransactionReceiptNotFoundError,
  zeroAddress,
} from 'viem'
import {
  getBlock,
  getBlockNumber,
  getTransaction,
  getTransactionCount,
  getTransactionReceipt,
} from 'viem/actions'
import { addressSchema } from '../schemas.ts'
import type { Call } from './request.ts'

export interface ChainTransaction extends Call {
  hash: Hash
  from: Address
  nonce: number
}

/** What following a sent transaction needs from a chain. */
export interface ChainReader {
  /** The account's next nonce, counting what is pending, and the latest block. */
  position(from: Address): Promise<{ nonce: number; block: number }>
  minedNonce(from: Address): Promise<number>
  transaction(hash: Hash): Promise<ChainTransaction | undefined>
  receipt(hash: Hash): Promise<'success' | 'reverted' | undefined>
  /** The transaction that used a nonce, mined in a block after `since`. */
  minedAt(from: Address, nonce: number, since: number): Promise<ChainTransaction | undefined>
}

function toChainTransaction({
  hash,
  from,
  nonce,
  to,
  value,
  input,
}: Transaction): ChainTransaction {
  return {
    hash,
    nonce,
    value,
    from: addressSchema.parse(from),
    to: addressSchema.parse(to ?? zeroAddress),
    data: input.toLowerCase() as Call['data'],
  }
}

function orNotFound(error: unknown): undefined {
  const isAbsent =
    error instanceof TransactionNotFoundError || error instanceof TransactionReceiptNotFoundError
  if (!isAbsent) throw error
}

export function createChainReader(client: Client): ChainReader {
  const head = () => getBlockNumber(client, { cacheTime: 0 })
  return {
    async position(address) {
      const block = Number(await head())
      return { block, nonce: await getTransactionCount(client, { address, blockTag: 'pending' }) }
    },
    minedNonce: (address) => getTransactionCount(client, { address }),
    transaction: (hash) => getTransaction(client, { hash }).then(toChainTransaction, orNotFound),
    receipt: (hash) => getTransactionReceipt(client, { hash }).then((r) => r.status, orNotFound),

    async minedAt(address, nonce, since) {
      // No RPC method finds a transaction by nonce, so find the block in which the count passed it.
      let low = BigInt(since)
      let high = await head()
      while (high - low > 1n) {
        const blockNumber = (low + high) / 2n
        if ((await getTransactionCount(client, { address, blockNumber })) > nonce)
          high = blockNumber
        else low = blockNumber
      }
      const block = await getBlock(client, { blockNumber: high, includeTransactions: true })
      const found = block.transactions.find(
        (transaction) => transaction.nonce === nonce && isAddressEqual(transaction.from, address),
      )
      return found && toChainTransaction(found)
    },
  }
}
