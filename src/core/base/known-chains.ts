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
