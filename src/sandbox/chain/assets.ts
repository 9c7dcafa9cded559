import type { Address } from 'viem'
import { formatAmount as groupDigits } from '#core/base/format.ts'
import { contracts } from './contracts.ts'

/** ETH has no address. */
export type Asset = { symbol: string; name: string; decimals: number; address?: Address }
export type Token = Asset & { address: Address }

function token(address: Address, symbol: string, name: string, decimals: number): Token {
  return { address, symbol, name, decimals }
}

export const eth: Asset = { symbol: 'ETH', name: 'Ether', decimals: 18 }
export const usdc = token(contracts.usdc, 'USDC', 'USD Coin', 6)
export const usdt = token(contracts.usdt, 'USDT', 'Tether USD', 6)
export const weth = token(contracts.weth, 'WETH', 'Wrapped Ether', 18)
export const steadyVault = token(contracts.steadyVault, 'sUSDC', 'Steady Vault', 6)
export const growthVault = token(contracts.growthVault, 'gUSDC', 'Growth Vault', 6)

export const assets: Asset[] = [eth, usdc, weth, steadyVault, growthVault, usdt]

/** Every digit, as in "1,250.5 USDC". */
export function formatAmount(amount: bigint, asset: Asset) {
  return `${groupDigits(amount, asset.decimals)} ${asset.symbol}`
}

/** At most six decimals, marked when digits were dropped. For balances and quotes in prose. */
export function formatRounded(amount: bigint, asset: Asset) {
  const dropped = amount % 10n ** BigInt(Math.max(asset.decimals - 6, 0))
  if (dropped === 0n || dropped === amount) return formatAmount(amount, asset)
  return `≈ ${formatAmount(amount - dropped, asset)}`
}
