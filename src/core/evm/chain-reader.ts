import {
  type Address,
  type Client,
  erc20Abi,
  type Hash,
  type Hex,
  isAddressEqual,
  type Transaction,
  TransactionNotFoundError,
  TransactionReceiptNotFoundError,
  toHex,
  withRetry,
  withTimeout,
  zeroAddress,
} from 'viem'
import {
  getBalance,
  getBlock,
  getBlockNumber,
  getBlockTransactionCount,
  getCode,
  getLogs,
  getTransaction,
  getTransactionCount,
  getTransactionReceipt,
  readContract,
} from 'viem/actions'
import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { amountSchema, lenient } from '../base/schemas.ts'
import type { Asset } from '../thread/chain-simulation.ts'
import type { Facts } from '../thread/facts.ts'
import type { Batch, Call } from '../thread/request.ts'
import { readFacts } from './decode/contract-facts.ts'
import {
  delegationEvents,
  delegationManager,
  entryPointEvents,
  entryPoints,
  safeEvents,
} from './receipts/account-events.ts'
import { judgeMined, type MinedJudgement } from './receipts/judge-mined.ts'
import { decodeRevert } from './revert-reason.ts'
import { revertDataOf } from './simulate/rpc-failure.ts'

export interface ChainTransaction extends Call {
  hash: Hash
  from: Address
  nonce: number
}

export interface ChainLog {
  address: Address
  topics: [Hex, ...Hex[]] | []
  data: Hex
}

/** A transaction together with its receipt. */
export interface MinedTransaction extends ChainTransaction {
  status: 'success' | 'reverted'
  block: number
  /** What its sender paid, with a rollup's data fee. */
  fee: bigint
  logs: ChainLog[]
  /** It has data, but its target had no code to run it. */
  hasNoCode?: boolean
}

/** What following a sent transaction needs from a chain. */
export interface ChainReader {
  /** The account's next nonce, counting what is pending, and the latest block. */
  position(from: Address): Promise<{ nonce: number; block: number }>
  minedNonce(from: Address): Promise<number>
  transaction(hash: Hash): Promise<ChainTransaction | undefined>
  mined(hash: Hash): Promise<MinedTransaction | undefined>
  judge(reviewed: Batch, sent: MinedTransaction): Promise<MinedJudgement>
  /**
   * Runs a failed send again on its block, and gives the reason if it reverts there too. Where a
   * relayer sent it, the account's `call` is run in its place.
   */
  revertReason(hash: Hash, account: Address, call: Call | undefined): Promise<string | undefined>
  /** The transaction that used a nonce, mined in a block after `since`. */
  minedAt(from: Address, nonce: number, since: number): Promise<ChainTransaction | undefined>
  /** Whether the account is a contract. One that only delegates its code (EIP-7702) is not. */
  isContract(account: Address): Promise<boolean>
  /** Transactions after a block in which the account acted through a relayer that we know. */
  relayedSince(account: Address, since: number): Promise<Hash[]>
  /** What an account held before a block, and after it. */
  balancesAround(account: Address, asset: Asset, block: number): Promise<[bigint, bigint]>
  transactionsIn(block: number): Promise<number>
  facts(chainId: number, addresses: Address[]): Promise<Facts>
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

/** OP-stack chains charge for data apart from gas. */
const rollupFeeSchema = z.object({ l1Fee: lenient(amountSchema) })

function orNotFound(error: unknown): undefined {
  const isAbsent =
    error instanceof TransactionNotFoundError || error instanceof TransactionReceiptNotFoundError
  if (!isAbsent) throw error
}

/** The node may lag behind the receipt that it gave, but a verdict does not wait long for details. */
function briefly<Value>(read: () => Promise<Value>): Promise<Value> {
  return withTimeout(() => withRetry(read, { retryCount: 4, delay: 600 }), { timeout: 4000 })
}

export function createChainReader(client: Client): ChainReader {
  const head = () => getBlockNumber(client, { cacheTime: 0 })
  const reader: ChainReader = {
    judge: (reviewed, sent) => judgeMined(reviewed, sent, reader),
    async position(address) {
      const block = Number(await head())
      return { block, nonce: await getTransactionCount(client, { address, blockTag: 'pending' }) }
    },
    minedNonce: (address) => getTransactionCount(client, { address }),
    transaction: (hash) => getTransaction(client, { hash }).then(toChainTransaction, orNotFound),

    async mined(hash) {
      const [sent, receipt] = await Promise.all([
        getTransaction(client, { hash }).catch(orNotFound),
        getTransactionReceipt(client, { hash }).catch(orNotFound),
      ])
      if (!sent || !receipt) return undefined
      const { l1Fee = 0n } = rollupFeeSchema.parse(receipt)
      const transaction = toChainTransaction(sent)
      const { to: address, data } = transaction
      const isSilent = receipt.status === 'success' && data !== '0x' && receipt.logs.length === 0
      const code = () =>
        getCode(client, { address, blockNumber: receipt.blockNumber }).catch(() =>
          getCode(client, { address }),
        )
      return {
        ...transaction,
        hasNoCode: isSilent && !(await code()),
        status: receipt.status,
        block: Number(receipt.blockNumber),
        fee: receipt.gasUsed * (receipt.effectiveGasPrice ?? sent.gasPrice ?? 0n) + l1Fee,
        logs: receipt.logs.map(({ address, topics, data }) => ({
          address: addressSchema.parse(address),
          topics,
          data,
        })),
      }
    },

    revertReason: (hash, from, call) =>
      briefly(async () => {
        const sent = await getTransaction(client, { hash })
        if (sent.blockNumber === null) throw new Error('The node has not seen it mined.')
        const isOwn = isAddressEqual(sent.from, from)
        const run = isOwn ? toChainTransaction(sent) : call
        if (!run) return undefined
        // With its own gas limit, so that running out is not blamed on what happened later.
        const gas = isOwn && { gas: toHex(sent.gas) }
        const request = { from, to: run.to, data: run.data, value: toHex(run.value), ...gas }
        try {
          await client.request({ method: 'eth_call', params: [request, toHex(sent.blockNumber)] })
          return undefined
        } catch (error) {
          const data = revertDataOf(error)
          if (!data) throw error
          return decodeRevert(data).reason
        }
      }),

    async isContract(address) {
      const code = await getCode(client, { address })
      return code !== undefined && !code.startsWith('0xef0100')
    },

    async relayedSince(account, since) {
      const range = { fromBlock: BigInt(since + 1), toBlock: await head() }
      if (range.fromBlock > range.toBlock) return []
      const [event] = entryPointEvents
      const found = await Promise.all([
        getLogs(client, { ...range, address: entryPoints, event, args: { sender: account } }),
        getLogs(client, { ...range, address: account, events: safeEvents }),
        getLogs(client, {
          ...range,
          address: delegationManager,
          event: delegationEvents[0],
          args: { account },
        }),
      ])
      return [...new Set(found.flat().map((log) => log.transactionHash))]
    },

    balancesAround(account, asset, block) {
      const query = { abi: erc20Abi, functionName: 'balanceOf', args: [account] } as const
      const at = (blockNumber: bigint) =>
        asset === 'native'
          ? getBalance(client, { address: account, blockNumber })
          : readContract(client, { address: asset, blockNumber, ...query })
      return briefly(() => Promise.all([at(BigInt(block - 1)), at(BigInt(block))]))
    },
    transactionsIn: (block) =>
      briefly(() => getBlockTransactionCount(client, { blockNumber: BigInt(block) })),
    facts: (_chainId, addresses) => briefly(() => readFacts(client, addresses)),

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
  return reader
}
