import {
  type Address,
  type Client,
  createClient,
  erc20Abi,
  type Hash,
  http,
  type Log,
  parseEther,
} from 'viem'
import {
  getBalance,
  getBlock,
  getChainId,
  impersonateAccount,
  readContract,
  sendTransaction,
  setBalance,
  waitForTransactionReceipt,
} from 'viem/actions'
import type { SandboxInfo } from '../base/sandbox-info.ts'
import { fundOnFork } from '../evm/fund-on-fork.ts'
import type { Asset } from '../thread/chain-simulation.ts'
import type { CallPayload } from '../thread/request.ts'

export interface JourneySend {
  hash: Hash
  from: Address
  succeeded: boolean
  blockNumber: bigint
  gasCost: bigint
  logs: Pick<Log, 'address' | 'topics'>[]
}

/** Enough for any one call, so that one that reverts is mined and seen to revert. */
const gas = 8_000_000n
const forkFunds = parseEther('100')

/** One run's anvil, on which the journey's address can act without its key. */
export class JourneyChain {
  /** Only the sandbox's backend can see what is sent here. A fork's hashes mean nothing to anyone. */
  readonly kind: 'sandbox' | 'fork'
  readonly rpcUrl: string
  readonly client: Client
  readonly send: typeof fetch
  /** The id of the chain to borrow from the sandbox. */
  lentId: number | undefined
  /** A sandbox says so as it lends the chain, since a replay's fork comes from its tape. */
  isFork: boolean
  /** It has a real chain's id, and none of its contracts. */
  isEmpty = false
  #anvil

  constructor(kind: 'sandbox' | 'fork', rpcUrl: string, send = fetch) {
    this.send = send
    this.kind = kind
    this.rpcUrl = rpcUrl
    this.isFork = kind === 'fork'
    this.#anvil = createClient({
      transport: http(rpcUrl, { retryCount: 0, timeout: 60_000, fetchFn: send }),
      pollingInterval: 50,
      cacheTime: 0,
      ccipRead: false,
    }).extend(() => ({ mode: 'anvil' as const }))
    this.client = this.#anvil
  }

  /** The chain that the sandbox keeps for one thread, once that is borrowed. */
  static ofSandbox(
    sandbox: SandboxInfo,
    sessionId: string,
    id = sandbox.chain.id,
    send = fetch,
  ): JourneyChain {
    const chain = new JourneyChain('sandbox', `${sandbox.chain.rpcUrl}/runs/${sessionId}`, send)
    chain.lentId = id
    return chain
  }

  id(): Promise<number> {
    return getChainId(this.client)
  }

  /** The next block's time, in milliseconds. A replay's chain is at the time of its recording. */
  async now(): Promise<number> {
    return Number((await getBlock(this.client, { blockTag: 'pending' })).timestamp) * 1000
  }

  /** Tops the account up with the native coin. */
  async fund(address: Address): Promise<void> {
    if (this.kind === 'sandbox') await fundOnFork(this.rpcUrl, address)
    if ((await getBalance(this.client, { address })) < forkFunds) {
      await setBalance(this.#anvil, { address, value: forkFunds })
    }
  }

  async execute({ from, to, value, data }: CallPayload): Promise<JourneySend> {
    await impersonateAccount(this.#anvil, { address: from })
    const hash = await sendTransaction(this.client, {
      account: from,
      chain: null,
      to,
      value,
      data,
      gas,
    })
    const receipt = await waitForTransactionReceipt(this.client, {
      hash,
      checkReplacement: false,
      timeout: 60_000,
    })
    // The faucet edits the latest block's state, and its gifts would count as this transaction's.
    await this.client.request({ method: 'evm_mine' } as never)
    const { status, blockNumber, gasUsed, effectiveGasPrice, logs } = receipt
    return {
      hash,
      from,
      blockNumber,
      logs,
      succeeded: status === 'success',
      gasCost: gasUsed * effectiveGasPrice,
    }
  }

  /** What one transaction did to a balance, gas aside. Each is mined in a block of its own. */
  async balanceChange(
    { blockNumber, from, gasCost }: JourneySend,
    account: Address,
    asset: Asset,
  ): Promise<bigint> {
    const at = (blockNumber: bigint) =>
      asset === 'native'
        ? getBalance(this.client, { address: account, blockNumber })
        : readContract(this.client, {
            address: asset,
            abi: erc20Abi,
            functionName: 'balanceOf',
            args: [account],
            blockNumber,
          })
    const [before, after] = await Promise.all([at(blockNumber - 1n), at(blockNumber)])
    return after - before + (asset === 'native' && account === from ? gasCost : 0n)
  }
}
