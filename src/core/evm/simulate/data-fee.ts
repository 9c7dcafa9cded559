import type { Client } from 'viem'
import { getCode } from 'viem/actions'
import { estimateL1Fee } from 'viem/op-stack'
import type { Batch } from '../../thread/request.ts'

export const gasPriceOracle = '0x420000000000000000000000000000000000000F'

/**
 * What an OP-stack chain charges for posting the calls to Ethereum, on top of their gas. Such a
 * chain is known by its oracle, so that one which the user has added counts too.
 */
export async function dataFeeOf(client: Client, { from, calls }: Batch): Promise<bigint> {
  if (!(await getCode(client, { address: gasPriceOracle }))) return 0n
  const options = { account: from, chain: null, gasPriceOracleAddress: gasPriceOracle } as const
  const fees = await Promise.all(
    calls.map((call) => estimateL1Fee(client, { ...options, ...call })),
  )
  return fees.reduce((total, fee) => total + fee, 0n)
}
