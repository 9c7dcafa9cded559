import { type Address, createTestClient, erc20Abi, type Hex, http, publicActions } from 'viem'
import { type Asset, eth } from './assets.ts'

export type Call = { to: Address; value: bigint; data: Hex }
export type Chain = ReturnType<typeof connectChain>

type Options = {
  id: number
  url: string
  name?: string
  native?: Asset
  /** It has a real chain's id and state. */
  isFork?: boolean
  fetchFn?: typeof fetch
}

export function connectChain(options: Options) {
  const { id, url, name = 'Sandbox', native = eth, isFork = false, fetchFn = fetch } = options
  // A fork fetches each account and slot from its source on first use.
  const transport = http(url, { retryCount: 0, timeout: isFork ? 60_000 : 10_000, fetchFn })
  const client = createTestClient({ mode: 'anvil', transport, cacheTime: 0 }).extend(publicActions)
  return {
    id,
    url,
    name,
    native,
    isFork,
    client,
    fetchFn,
    /** Set once anvil has ended without being asked to. */
    hasStopped: false,
    /** Passes on a client's own JSON-RPC text. */
    relay: (body: string) =>
      fetchFn(url, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body }),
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
