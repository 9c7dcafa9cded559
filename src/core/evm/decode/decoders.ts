import type { Address } from 'viem'
import type { Decoder } from './decoder.ts'
import { aave } from './protocols/aave.ts'
import { across } from './protocols/across.ts'
import { aerodrome } from './protocols/aerodrome.ts'
import { cctp } from './protocols/cctp.ts'
import { cow } from './protocols/cow.ts'
import { hyperliquid } from './protocols/hyperliquid.ts'
import { lido } from './protocols/lido.ts'
import { lifi } from './protocols/lifi.ts'
import { lifiBridges } from './protocols/lifi-bridges.ts'
import { morpho } from './protocols/morpho.ts'
import { multicall } from './protocols/multicall.ts'
import { oneInch } from './protocols/one-inch.ts'
import { outcomeMarkets } from './protocols/outcome-markets.ts'
import { permits } from './protocols/permits.ts'
import { safe } from './protocols/safe.ts'
import { sandboxOrders } from './protocols/sandbox-orders.ts'
import { settlersOn } from './protocols/settlers.ts'
import { tokens } from './protocols/tokens.ts'
import { uniswapV2 } from './protocols/uniswap-v2.ts'
import { uniswapV3 } from './protocols/uniswap-v3.ts'
import { uniswapX } from './protocols/uniswap-x.ts'
import { universalRouter } from './protocols/universal-router.ts'
import { zeroEx } from './protocols/zero-ex.ts'
import { zeroExOrder } from './protocols/zero-ex-order.ts'

/** The first that reads a request wins, so the particular comes before the general. */
export const decoders: Decoder[] = [
  // Swaps
  uniswapV2,
  uniswapV3,
  universalRouter,
  aerodrome,
  oneInch,
  zeroEx,
  lifi,

  // Lending, staking and bridges
  aave,
  morpho,
  lido,
  across,
  cctp,
  lifiBridges,

  // Signed orders
  cow,
  zeroExOrder,
  uniswapX,
  outcomeMarkets,
  hyperliquid,
  sandboxOrders,

  // Standards
  safe,
  multicall,
  tokens,
  permits,
]

const known = new Map<string, { name: string; decoder: Decoder }>()
for (const decoder of decoders) {
  for (const [name, places] of Object.entries(decoder.contracts ?? {})) {
    const byChain = typeof places === 'string' || Array.isArray(places) ? { any: places } : places
    for (const [chain, addresses] of Object.entries(byChain)) {
      for (const address of [addresses].flat())
        known.set(`${chain} ${address.toLowerCase()}`, { name, decoder })
    }
  }
}

function knownAt(chainId: number | undefined, address: Address) {
  const at = address.toLowerCase()
  return known.get(`${chainId} ${at}`) ?? known.get(`any ${at}`)
}

/** A contract is named only from its address. What it calls itself proves nothing. */
export function knownName(chainId: number | undefined, address: Address): string | undefined {
  const name = knownAt(chainId, address)?.name
  return name ?? (chainId && settlersOn(chainId).has(address) ? '0x Settler' : undefined)
}

export function usualApprovalOf(chainId: number, spender: Address): Decoder['usualApproval'] {
  return knownAt(chainId, spender)?.decoder.usualApproval
}
