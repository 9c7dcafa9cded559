import { type Address, getContractAddress, parseAbi } from 'viem'

/** Nobody holds this account's key: anvil impersonates it while the contracts deploy. */
export const deployer: Address = '0x00000000000000000000000000000000000a0111'

const deployedAt = (nonce: bigint) => getContractAddress({ from: deployer, nonce })

/** The same on every start and chain id. In the order of deployment. */
export const contracts = {
  usdc: deployedAt(0n),
  weth: deployedAt(1n),
  factory: deployedAt(2n),
  router: deployedAt(3n),
  steadyVault: deployedAt(4n),
  growthVault: deployedAt(5n),
  usdt: deployedAt(6n),
}

export const routerAbi = parseAbi([
  'constructor(address factory, address weth)',
  'function addLiquidityETH(address token, uint256 amount, uint256 minToken, uint256 minEth, address to, uint256 deadline) payable',
  'function getAmountsOut(uint256 amountIn, address[] path) view returns (uint256[])',
  'function swapExactTokensForTokens(uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline)',
  'function swapExactTokensForETH(uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline)',
  'function swapExactETHForTokens(uint256 amountOutMin, address[] path, address to, uint256 deadline) payable',
])

export const vaultAbi = parseAbi([
  'constructor(address asset, string name, string symbol, uint256 rateBps)',
  'function advertisedRateBps() view returns (uint256)',
  'function totalAssets() view returns (uint256)',
  'function convertToAssets(uint256 shares) view returns (uint256)',
  'function deposit(uint256 assets, address receiver) returns (uint256)',
])
