import type { Address, Client } from 'viem'
import { estimateGas } from 'viem/actions'
import type { Call } from '../thread/request.ts'

/**
 * An estimate holds only for the block that it was made in. A Uniswap swap that is mined a second
 * later also updates the pool's price history, which can cost 40% more.
 */
export async function gasLimitFor(client: Client, account: Address, call: Call): Promise<bigint> {
  return ((await estimateGas(client, { ...call, account })) * 3n) / 2n
}
