import {
  createClient,
  createTestClient,
  custom,
  encodeFunctionData,
  erc20Abi,
  getAddress,
  http,
  parseAbi,
  publicActions,
  toHex,
  walletActions,
} from 'viem'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { simulateOnChain } from '../simulate-on-chain.ts'
import bytecode from './bytecode.json' with { type: 'json' }

export function callTo(to, signature, args = [], value = 0n) {
  const data = encodeFunctionData({ abi: parseAbi([`function ${signature}`]), args })
  return { to, value, data }
}

export const approve = (token, spender, amount) =>
  callTo(token, 'approve(address, uint256)', [spender, amount])

export const transfer = (token, to, amount) =>
  callTo(token, 'transfer(address, uint256)', [to, amount])

/** A sandbox chain, with a way to mine the same calls that it simulates. */
export async function startTestChain() {
  const { info, contracts, stop } = await startSandbox()
  const transport = http(info.chain.rpcUrl, { retryCount: 0 })
  const node = createTestClient({ mode: 'anvil', transport, pollingInterval: 10, cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions)
  let accounts = 0

  async function mine(account, call) {
    const hash = await node.sendTransaction({ account, chain: null, gas: 5_000_000n, ...call })
    const receipt = await node.waitForTransactionReceipt({ hash, checkReplacement: false })
    if (receipt.status !== 'success') throw new Error('The transaction reverted.')
    return receipt
  }

  return {
    ...info.chain,
    contracts,
    node,
    stop,
    mine,
    /** Holds 100 ETH and 10,000 USDC, which the sandbox gives at the first look at a balance. */
    async newAccount() {
      const address = getAddress(toHex(0xabcdef00 + accounts++, { size: 20 }))
      await node.getBalance({ address })
      await node.impersonateAccount({ address })
      return address
    },
    async deploy(account, name) {
      return getAddress((await mine(account, { data: `0x${bytecode[name]}` })).contractAddress)
    },
    balanceOf(account, asset) {
      if (asset === 'native') return node.getBalance({ address: account })
      const query = { abi: erc20Abi, functionName: 'balanceOf', args: [account] }
      return node.readContract({ address: asset, ...query })
    },
    /** `intercept` sees each request first, and may throw or change it. */
    simulate(from, calls, { intercept = () => {}, ...hints } = {}) {
      const request = async (message) => node.request(intercept(message) ?? message)
      const client = createClient({
        transport: custom({ request }, { retryCount: 0 }),
        ccipRead: false,
      })
      const allHints = { tokens: [], allowances: [], nowMs: Date.now(), ...hints }
      return simulateOnChain(client, { chainId: info.chain.id, from, calls }, allHints)
    },
  }
}
