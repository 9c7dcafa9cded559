import type { Address, Client } from 'viem'
import { getBalance, getBlock, getGasPrice } from 'viem/actions'
import { sleep } from '../../base/sleep.ts'

/** Rabby answers from a cache for up to ten seconds. */
const lagMs = 20_000
const pollMs = 500

/** The latest block, once it is at least `notBefore`, with the account's balance and the gas price. */
export async function readHead(client: Client, address: Address, notBefore = 0) {
  const deadline = Date.now() + lagMs
  const latest = async () => {
    for (; ; await sleep(pollMs)) {
      const block = await getBlock(client)
      if (block.number >= notBefore) return block
      if (Date.now() > deadline)
        throw new Error(`The RPC has not reached block ${notBefore}, which holds the last step.`)
    }
  }
  const found = latest()
  const [block, balance, quotedPrice] = await Promise.all([
    found,
    notBefore
      ? found.then(({ number }) => getBalance(client, { address, blockNumber: number }))
      : getBalance(client, { address }),
    getGasPrice(client).catch(() => undefined),
  ])
  return { block, balance, gasPrice: quotedPrice ?? block.baseFeePerGas ?? 0n }
}
