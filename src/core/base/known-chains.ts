import type { Chain } from 'viem'
import {
  arbitrum,
  arbitrumSepolia,
  base,
  baseSepolia,
  mainnet,
  optimism,
  optimismSepolia,
  polygon,
  polygonAmoy,
  sepolia,
} from 'viem/chains'

function essentials({ id, name, nativeCurrency, rpcUrls, blockExplorers }: Chain): Chain {
  return { id, name, nativeCurrency, rpcUrls, blockExplorers }
}

export const knownChains: readonly [Chain, ...Chain[]] = [
  essentials(mainnet),
  ...[base, arbitrum, optimism, polygon].map(essentials),
  ...[sepolia, baseSepolia, arbitrumSepolia, optimismSepolia, polygonAmoy].map(essentials),
]

/** No real chain has this id. */
export const sandboxChainId = 31337

/** Stands for the symbol of a chain that we do not know. */
export const unnamedCoin = 'native coin'

/** Nothing for a chain that we do not know, whose coin may be any. */
export function coinOf(chainId: number | undefined): string | undefined {
  if (chainId === sandboxChainId) return 'ETH'
  return knownChains.find(({ id }) => id === chainId)?.nativeCurrency.symbol
}
