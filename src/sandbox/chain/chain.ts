import { type Address, createTestClient, erc20Abi, type Hex, http, publicActions } from 'viem'
import { type Asset, eth } from './assets.ts'

export type Call = { to: Address; value: bigint; data: Hex }
export type Chain = ReturnType<typeof connectChain>

export function connectChain({
  id,
  url,
  native = eth,
}: {
  id: number
  url: string
  native?: Asset
}) {
  const transport = http(url, { retryCount: 0 })
  const client = createTestClient({ mode: 'anvil', transport, cacheTime: 0 }).extend(publicActions)
  return {
    id,
    url,
    native,
    client,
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
