import {
  type Address,
  BaseError,
  decodeErrorResult,
  encodeFunctionData,
  erc20Abi,
  type Hex,
  pad,
  parseAbi,
  size,
  slice,
  toEventSelector,
} from 'viem'
import { toAddress } from '#core/base/address.ts'
import { type Asset, assets } from './assets.ts'
import type { Call, Chain } from './chain.ts'
import { findToken, namelessToken } from './read-asset.ts'

export type Execution = {
  status: 'succeeded' | 'reverted' | 'unaffordable'
  returnData: Hex
  gasUsed: bigint
  logs: { address: Address; topics: Hex[]; data: Hex }[]
  /** The sender's holdings around the call, without gas, of each asset that the batch may move. */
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

type Run = { chain: Chain; from: Address; balance: bigint | undefined; probed: Asset[] }

async function execute({ chain, from, balance, probed }: Run, calls: Call[]): Promise<Execution[]> {
  const balanceOf = encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [from] })
  const probes = {
    stateOverrides: [ethProbe],
    calls: probed.map(({ address }) =>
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
  // A token that the batch itself deploys has no code, and so no holders, until then.
  const held = (block: number, probe: number) => {
    const { status, data } = result(block, probe)
    if (status !== 'success') return undefined
    return size(data) < 32 ? 0n : BigInt(slice(data, 0, 32))
  }
  return calls.map((_, index) => {
    const { status, data, gasUsed, logs = [] } = result(2 * index + 1)
    return {
      status: status === 'success' ? 'succeeded' : 'reverted',
      returnData: data,
      gasUsed,
      logs: logs.map(({ address, topics, data }) => ({ address, topics, data })),
      balances: probed.flatMap((asset, probe) => {
        const [before, after] = [held(2 * index, probe), held(2 * index + 2, probe)]
        return before === undefined || after === undefined ? [] : { asset, before, after }
      }),
    }
  })
}

/** anvil refuses the whole request when one call's value is too high, so find that call. */
async function executeAffordable(run: Run, calls: Call[]): Promise<Execution[]> {
  try {
    return await execute(run, calls)
  } catch (error) {
    if (!(error instanceof BaseError && /insufficient funds/i.test(error.details))) throw error
    return [
      ...(await executeAffordable(run, calls.slice(0, -1))),
      { status: 'unaffordable', returnData: '0x', gasUsed: 0n, logs: [], balances: [] },
    ]
  }
}

const tokenTopics: (Hex | undefined)[] = ['Transfer', 'Approval'].map((name) =>
  toEventSelector(`${name}(address,address,uint256)`),
)

/** The tokens, besides the sandbox's own, that a batch calls or that log something during it. */
async function otherTokens(chain: Chain, calls: Call[], executions: Execution[]) {
  const logs = executions.flatMap(({ logs }) => logs)
  // An NFT's events have the same names, and a fourth topic.
  const actsAsToken = (token: Address) =>
    logs.some(
      ({ address, topics }) =>
        toAddress(address) === token && topics.length === 3 && tokenTopics.includes(topics[0]),
    )
  const touched = [...calls.map(({ to }) => to), ...logs.map(({ address }) => address)]
  const found = await Promise.all(
    [...new Set(touched.map((address) => toAddress(address)))].map(
      async (address) =>
        (await findToken(chain, address)) ?? (actsAsToken(address) ? namelessToken(address) : []),
    ),
  )
  return found.flat().filter((token) => !assets.includes(token))
}

/** Runs the calls in order on top of the latest block, and changes nothing. */
export async function simulateCalls(
  chain: Chain,
  from: Address,
  calls: Call[],
  assumedBalance?: bigint,
): Promise<Simulation> {
  const { number, hash } = await chain.client.getBlock()
  const probed = [chain.native, ...assets.filter(({ address }) => address)]
  const run = { chain, from, balance: assumedBalance, probed }
  const first = await executeAffordable(run, calls)
  const others = await otherTokens(chain, calls, first)
  const executions =
    others.length > 0
      ? await executeAffordable({ ...run, probed: [...probed, ...others] }, calls)
      : first
  const failed = executions.findIndex(({ status }) => status !== 'succeeded')
  return {
    from,
    block: { number, hash },
    assumedBalance,
    executions: failed < 0 ? executions : executions.slice(0, failed + 1),
  }
}
