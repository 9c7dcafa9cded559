import {
  type Address,
  decodeAbiParameters,
  type Hex,
  hexToString,
  isAddressEqual,
  size,
  toFunctionSelector,
} from 'viem'
import { toAddress } from '#core/base/address.ts'
import { assets, type Token } from './assets.ts'
import type { Chain } from './chain.ts'

const longestName = 64

/** Tokens older than the standard, such as MKR, answer with 32 padded bytes. */
function textOf(data: Hex | undefined) {
  if (!data) return undefined
  try {
    const [text] =
      size(data) === 32 ? [hexToString(data)] : decodeAbiParameters([{ type: 'string' }], data)
    return text.replaceAll('\0', '').slice(0, longestName)
  } catch {
    return undefined
  }
}

/** A token that does not say what it is gets its address for a name, and is counted in base units. */
export function namelessToken(address: Address): Token {
  return { address: toAddress(address), symbol: 'base units', name: address, decimals: 0 }
}

/** The token at an address, if what is there has decimals. It rejects only when the chain fails. */
export async function findToken(chain: Chain, address: Address): Promise<Token | undefined> {
  const known = assets.find((asset) => asset.address && isAddressEqual(asset.address, address))
  if (known) return known as Token
  // Unlike eth_call, a simulation tells a contract's refusal from the node's failure.
  const calls = ['decimals()', 'symbol()', 'name()'].map((signature) => ({
    to: address,
    data: toFunctionSelector(signature),
    gas: 500_000n,
  }))
  const [block] = await chain.client.simulateBlocks({ blocks: [{ calls }] })
  const [decimals, symbol, name] = (block?.calls ?? []).map(({ status, data }) =>
    status === 'success' ? data : undefined,
  )
  if (!decimals || size(decimals) !== 32 || BigInt(decimals) > 255n) return undefined
  return {
    address: toAddress(address),
    symbol: textOf(symbol) || 'tokens',
    name: textOf(name) || address,
    decimals: Number(decimals),
  }
}

/** Reads any ERC-20 token's symbol, name and decimals. */
export async function readAsset(chain: Chain, address: Address): Promise<Token> {
  const token = await findToken(chain, address)
  if (!token) throw new Error(`There is no ERC-20 token at ${address} on chain ${chain.id}.`)
  return token
}
