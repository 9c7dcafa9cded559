import {
  type Address,
  BaseError,
  decodeErrorResult,
  encodeFunctionData,
  erc20Abi,
  type Hex,
  pad,
  parseAbi,
} from 'viem'
import { type Asset, assets } from './assets.ts'
import type { Call, Chain } from './chain.ts'

export type Execution = {
  status: 'succeeded' | 'reverted' | 'unaffordable'
  returnData: Hex
  gasUsed: bigint
  logs: { address: Address; topics: Hex[]; data: Hex }[]
  /** The sender's holdings around the call, without gas. */
  balances: { asset: Asset; before: bigint; after: bigint }[]
}

export type Simulation = {
  from: Address
  block: { number: bigint; hash: Hex }
  /** The ETH that the sender was taken to hold, in place of its real balance. */
  assumedBalance: bigint | undefined
  /** One per call, up to and including the first that fails. */
  executions: Execution[]
}

/** Returns the ETH balance of the address in its calldata. */
const ethProbe = {
  address: '0x00000000000000000000000000000000000ba1a0',
  code: '0x6000353160005260206000f3',
} as const

const tokenErrors = parseAbi([
  'error ERC20InsufficientBalance(address sender, uint256 balance, uint256 needed)',
  'error ERC20InsufficientAllowance(address spender, uint256 allowance, uint256 needed)',
  'error ERC20InvalidReceiver(address receiver)',
])

export function failureReason({ status, returnData }: Execution) {
  if (status === 'unaffordable') return 'The value is more than the ETH balance'
  try {
    const { errorName, args } = decodeErrorResult({ abi: tokenErrors, data: returnData })
    return String(errorName) === 'Error' ? String(args[0]) : `${errorName}(${args.join(', ')})`
  } catch {
    return 'No reason was given'
  }
}

async function execute(
  chain: Chain,
  from: Address,
  calls: Call[],
  balance?: bigint,
): Promise<Execution[]> {
  const balanceOf = encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [from] })
  const probes = {
    stateOverrides: [ethProbe],
    calls: assets.map(({ address }) =>
      address ? { to: address, data: balanceOf } : { to: ethProbe.address, data: pad(from) },
    ),
  }
  // A block to each call, because anvil understates the gas of later calls in a shared block.
  const steps = calls.flatMap(({ to, value, data }) => [
    { calls: [{ account: from, to, value, data }] },
    probes,
  ])
  const funded = balance === undefined ? [] : [{ address: from, balance }]
  const opening = { ...probes, stateOverrides: [ethProbe, ...funded] }
  const now = await chain.now()
  const blocks = await chain.client.simulateBlocks({
    blocks: [opening, ...steps].map((block, index) => ({
      ...block,
      blockOverrides: { time: now + BigInt(index + 1) },
    })),
  })
  const result = (block: number, call = 0) => {
    const found = blocks[block]?.calls[call]
    if (!found) throw new Error('anvil left a call out of the simulation.')
    return found
  }
  return calls.map((_, index) => {
    const { status, data, gasUsed, logs = [] } = result(2 * index + 1)
    return {
      status: status === 'success' ? 'succeeded' : 'reverted',
      returnData: data,
      gasUsed,
      logs: logs.map(({ address, topics, data }) => ({ address, topics, data })),
      balances: assets.map((asset, probe) => ({
        asset,
        before: BigInt(result(2 * index, probe).data),
        after: BigInt(result(2 * index + 2, probe).data),
      })),
    }
  })
}

/** anvil refuses the whole request when one call's value is too high, so find that call. */
async function executeAffordable(
  chain: Chain,
  from: Address,
  calls: Call[],
  balance?: bigint,
): Promise<Execution[]> {
  try {
    return await execute(chain, from, calls, balance)
  } catch (error) {
    if (!(error instanceof BaseError && /insufficient funds/i.test(error.details))) throw error
    return [
      ...(await executeAffordable(chain, from, calls.slice(0, -1), balance)),
      { status: 'unaffordable', returnData: '0x', gasUsed: 0n, logs: [], balances: [] },
    ]
  }
}

/** Runs the calls in order on top of the latest block, and changes nothing. */
export async function simulateCalls(
  chain: Chain,
  from: Address,
  calls: Call[],
  assumedBalance?: bigint,
): Promise<Simulation> {
  const { number, hash } = await chain.client.getBlock()
  const executions = await executeAffordable(chain, from, calls, assumedBalance)
  const failed = executions.findIndex(({ status }) => status !== 'succeeded')
  return {
    from,
    block: { number, hash },
    assumedBalance,
    executions: failed < 0 ? executions : executions.slice(0, failed + 1),
  }
}
