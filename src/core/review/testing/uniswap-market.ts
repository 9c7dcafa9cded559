import { createRequire } from 'node:module'
import {
  createTestClient,
  encodeDeployData,
  encodeFunctionData,
  getAddress,
  http,
  maxUint256,
  parseEther,
  publicActions,
  toHex,
  walletActions,
} from 'viem'
import { startAnvil } from '#sandbox/chain/start-anvil.ts'

const load = (path) => createRequire(import.meta.url)(`@uniswap/${path}.json`)
const periphery = (name) => load(`v3-periphery/artifacts/contracts/${name}.sol/${name}`)
const artifacts = {
  weth: load('v2-periphery/build/WETH9'),
  token: load('v2-periphery/build/ERC20'),
  v2Factory: load('v2-core/build/UniswapV2Factory'),
  v2: load('v2-periphery/build/UniswapV2Router02'),
  v3Factory: load('v3-core/artifacts/contracts/UniswapV3Factory.sol/UniswapV3Factory'),
  v3: periphery('SwapRouter'),
  positions: periphery('NonfungiblePositionManager'),
}

export const [user, trader] = ['a', 'b'].map((digit) => getAddress(`0x${digit.repeat(40)}`))
export const poolFee = 3000

const contractAt = (address, { abi }) => ({
  address,
  call: (functionName, args = [], value = 0n) => ({
    to: address,
    value,
    data: encodeFunctionData({ abi, functionName, args }),
  }),
})

/**
 * Uniswap's own V2 and V3 on a local chain, with WETH and the routers at Ethereum's addresses, so that
 * the review knows them. Each pool holds 1,000 WETH and 1,000 of a token. The trader is far richer.
 */
export async function startUniswapMarket() {
  const anvil = await startAnvil(1)
  const transport = http(anvil.url, { retryCount: 0 })
  const node = createTestClient({ mode: 'anvil', transport, pollingInterval: 5, cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions)
  const deadline = BigInt(Math.floor(Date.now() / 1000) + 86_400)

  async function mine(from, { value = 0n, ...call }) {
    const params = [{ from, gas: toHex(12_000_000), value: toHex(value), ...call }]
    const receipt = await node.request({ method: 'eth_sendTransactionSync', params })
    if (receipt.status !== '0x1') throw new Error('The transaction reverted.')
    return { ...receipt, fee: BigInt(receipt.gasUsed) * BigInt(receipt.effectiveGasPrice) }
  }
  async function deploy(name, args = [], at = undefined) {
    const { abi, bytecode } = artifacts[name]
    const data = encodeDeployData({ abi, bytecode: bytecode.replace(/^(0x)?/, '0x'), args })
    const address = getAddress((await mine(trader, { data })).contractAddress)
    if (!at) return contractAt(address, { abi })
    await node.setCode({ address: at, bytecode: await node.getCode({ address }) })
    // WETH keeps its name, symbol and decimals in the first slots.
    for (const index of [0, 1, 2]) {
      const value = await node.getStorageAt({ address, slot: toHex(index) })
      await node.setStorageAt({ address: at, index, value })
    }
    return contractAt(at, { abi })
  }

  const [depth, stock, wealth] = ['1000', '100', '1000000'].map((text) => parseEther(text))
  for (const address of [user, trader]) {
    await node.impersonateAccount({ address })
    await node.setBalance({ address, value: 3n * wealth })
  }
  const weth = await deploy('weth', [], '0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2')
  const token = await deploy('token', [wealth])
  const onV2 = [(await deploy('v2Factory', [trader])).address, weth.address]
  const onV3 = [(await deploy('v3Factory')).address, weth.address]
  const v2 = await deploy('v2', onV2, '0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D')
  const v3 = await deploy('v3', onV3, '0xE592427A0AEce92De3Edee1F18E0157C05861564')
  const positions = await deploy('positions', [...onV3, trader])

  const pair = [weth.address, token.address].sort((a, b) => (BigInt(a) < BigInt(b) ? -1 : 1))
  const wholeRange = [-887_220, 887_220]
  for (const call of [
    weth.call('deposit', [], wealth),
    ...[weth, token].flatMap((asset) => [
      asset.call('transfer', [user, stock]),
      ...[v2, v3, positions].map(({ address }) => asset.call('approve', [address, maxUint256])),
    ]),
    v2.call('addLiquidity', [...pair, depth, depth, 0n, 0n, trader, deadline]),
    positions.call('createAndInitializePoolIfNecessary', [...pair, poolFee, 2n ** 96n]),
    positions.call('mint', [
      [...pair, poolFee, ...wholeRange, depth, depth, 0n, 0n, trader, deadline],
    ]),
  ])
    await mine(trader, call)

  return { url: anvil.url, stop: anvil.stop, node, mine, deadline, weth, token, v2, v3 }
}
