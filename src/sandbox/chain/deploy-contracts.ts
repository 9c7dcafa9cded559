import { createRequire } from 'node:module'
import {
  type Address,
  encodeDeployData,
  encodeFunctionData,
  erc20Abi,
  type Hex,
  maxUint256,
  parseAbi,
  parseEther,
  parseUnits,
  toHex,
} from 'viem'
import { growthVault, steadyVault, type Token } from './assets.ts'
import type { Chain } from './chain.ts'
import bytecode from './contracts/bytecode.json' with { type: 'json' }
import { contracts, deployer, routerAbi, vaultAbi } from './contracts.ts'

type Transaction = { to?: Address; data: Hex; value?: Hex }
type SendSync = { Method: string; Parameters: [object]; ReturnType: { status: Hex } }

const dollars = (amount: string) => parseUnits(amount, 6)

/** Uniswap's builds are GPL, so they are read from their packages and never bundled. */
function uniswap(path: string): Hex {
  return `0x${createRequire(import.meta.url)(`@uniswap/${path}.json`).bytecode}`
}

function usdcCall(functionName: 'approve' | 'transfer', to: Address, amount: bigint): Transaction {
  const data = encodeFunctionData({ abi: erc20Abi, functionName, args: [to, amount] })
  return { to: contracts.usdc, data }
}

function deployVault({ name, symbol }: Token, rateBps: bigint): Transaction {
  const args = [contracts.usdc, name, symbol, rateBps] as const
  return { data: encodeDeployData({ abi: vaultAbi, bytecode: `0x${bytecode.vault}`, args }) }
}

/** Earnings arrive as a plain transfer, which lifts the price of a share above one. */
function seedVault({ address }: Token, deposits: bigint, earnings: bigint): Transaction[] {
  const args = [deposits, deployer] as const
  return [
    usdcCall('approve', address, deposits),
    { to: address, data: encodeFunctionData({ abi: vaultAbi, functionName: 'deposit', args }) },
    usdcCall('transfer', address, earnings),
  ]
}

/** Deploys everything in `contracts`, and opens the pool at 2,500 USDC to the ETH. */
export async function deployContracts({ client }: Chain) {
  const poolUsdc = dollars('5000000')
  const transactions: Transaction[] = [
    { data: `0x${bytecode.usdc}` },
    { data: uniswap('v2-periphery/build/WETH9') },
    {
      data: encodeDeployData({
        abi: parseAbi(['constructor(address feeToSetter)']),
        bytecode: uniswap('v2-core/build/UniswapV2Factory'),
        args: [deployer],
      }),
    },
    {
      data: encodeDeployData({
        abi: routerAbi,
        bytecode: uniswap('v2-periphery/build/UniswapV2Router02'),
        args: [contracts.factory, contracts.weth],
      }),
    },
    deployVault(steadyVault, 420n),
    deployVault(growthVault, 685n),
    { data: `0x${bytecode.usdt}` },
    usdcCall('approve', contracts.router, poolUsdc),
    {
      to: contracts.router,
      value: toHex(parseEther('2000')),
      data: encodeFunctionData({
        abi: routerAbi,
        functionName: 'addLiquidityETH',
        args: [contracts.usdc, poolUsdc, 0n, 0n, deployer, maxUint256],
      }),
    },
    ...seedVault(steadyVault, dollars('2400000'), dollars('48000')),
    ...seedVault(growthVault, dollars('600000'), dollars('30000')),
  ]

  await client.setBalance({ address: deployer, value: parseEther('3000') })
  await client.impersonateAccount({ address: deployer })
  for (const [index, transaction] of transactions.entries()) {
    const { status } = await client.request<SendSync>({
      method: 'eth_sendTransactionSync',
      params: [{ ...transaction, from: deployer, gas: toHex(10_000_000) }],
    })
    if (status !== '0x1') throw new Error(`The sandbox chain's set-up step ${index + 1} reverted.`)
  }
  await client.stopImpersonatingAccount({ address: deployer })
}
