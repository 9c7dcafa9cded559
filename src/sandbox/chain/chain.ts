import {
  type Address,
  BaseError,
  createTestClient,
  custom,
  erc20Abi,
  type Hex,
  HttpRequestError,
  publicActions,
  RpcRequestError,
  stringify,
} from 'viem'
import { coinOf, unnamedCoin } from '#core/base/known-chains.ts'
import { type Asset, eth } from './assets.ts'
import { type Post, postJson } from './post-json.ts'

export type Call = { to: Address; value: bigint; data: Hex }
export type Chain = ReturnType<typeof connectChain> & {
  /** It serves one run of a journey, which acts for an account without its key. */
  isLent?: true
  /** The other forks, by id. An App may read them, as a bridge does its destination. */
  others?: ReadonlyMap<number, () => Promise<Chain>>
}

type Options = {
  id: number
  url: string
  name?: string
  /** It has a real chain's id and state. */
  isFork?: boolean
  /** It has a real chain's id, and none of its contracts. */
  isEmpty?: boolean
  relay?: Post
}

function nativeOf(chainId: number): Asset {
  const symbol = coinOf(chainId) ?? unnamedCoin
  return symbol === eth.symbol ? eth : { symbol, name: symbol, decimals: 18 }
}

export function connectChain(options: Options) {
  const { id, url, name = 'Sandbox', isFork = false, isEmpty = false } = options
  // A fork fetches each account and slot from its source on first use.
  const { relay = postJson(url, isFork ? 60_000 : 10_000) } = options
  async function request(call: { method: string; params?: unknown }) {
    const body = { jsonrpc: '2.0', id: 1, ...call }
    const { result, error } = await relay(stringify(body))
      .then(JSON.parse)
      .catch((cause) => Promise.reject(new HttpRequestError({ body, cause, url })))
    // viem would call it an internal error, and a tool's result would say no more.
    const [ofSource] =
      /The fork's source .*/.exec(error?.code === -32603 ? error.message : '') ?? []
    if (ofSource) throw new BaseError(ofSource)
    if (error) throw new RpcRequestError({ body, error, url })
    return result
  }
  const transport = custom({ request }, { retryCount: 0 })
  const client = createTestClient({ mode: 'anvil', transport, cacheTime: 0 }).extend(publicActions)
  return {
    id,
    url,
    name,
    native: nativeOf(id),
    isFork,
    isEmpty,
    client,
    /** Set once anvil has ended without being asked to. */
    hasStopped: false,
    /** Passes on a client's own JSON-RPC text. */
    relay,
    balanceOf(account: Address, { address }: Asset) {
      if (!address) return client.getBalance({ address: account })
      return client.readContract({
        address,
        abi: erc20Abi,
        functionName: 'balanceOf',
        args: [account],
      })
    },
    /** The next block's time. On an idle chain the latest block's is hours old. */
    async now() {
      return (await client.getBlock({ blockTag: 'pending' })).timestamp
    },
  }
}
