import { type Address, type Hex, pad, slice } from 'viem'
import { toAddress } from '../../../base/address.ts'
import type { Arrival } from '../intent.ts'

/** The address in a 32-byte word, or the word itself where it holds more than an address. */
export function addressIn(word: Hex): Hex {
  const padded = pad(word)
  return padded.startsWith(`0x${'0'.repeat(24)}`) ? toAddress(slice(padded, 12)) : padded
}

/** On a chain with longer addresses, a padded address is not the account that it looks like. */
export function accountOn(chain: number | string, word: Hex): Hex {
  return typeof chain === 'number' ? addressIn(word) : pad(word)
}

const commonTokens: { symbol: string; decimals: number; at: Record<number, Address> }[] = [
  {
    symbol: 'USDC',
    decimals: 6,
    at: {
      1: '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48',
      10: '0x0b2C639c533813f4Aa9D7837CAf62653d097Ff85',
      130: '0x078D782b760474a361dDA0AF3839290b0EF57AD6',
      137: '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359',
      8453: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
      42161: '0xaf88d065e77c8cC2239327C5EDb3A432268e5831',
      59144: '0x176211869cA2b568f2A7D4EE941E073a821EE1ff',
    },
  },
  {
    symbol: 'USDT',
    decimals: 6,
    at: {
      1: '0xdAC17F958D2ee523a2206206994597C13D831ec7',
      10: '0x94b008aA00579c1307B0EF2c499aD98a8ce58e58',
      130: '0x9151434b16b9763660705744891fA906F660EcC5',
      137: '0xc2132D05D31c914a87C6611C10748AEb04B58e8F',
      8453: '0xfde4C96c8593536E31F229EA8f37b2ADa2699bb2',
      42161: '0xFd086bC7CD5C481DCC9C85ebE478A1C0b69FCbb9',
      59144: '0xA219439258ca9da29E9Cc4cE5596924745e12B93',
    },
  },
  {
    symbol: 'WETH',
    decimals: 18,
    at: {
      1: '0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2',
      10: '0x4200000000000000000000000000000000000006',
      130: '0x4200000000000000000000000000000000000006',
      137: '0x7ceB23fD6bC0adD59E62ac25578270cFf1b9f619',
      8453: '0x4200000000000000000000000000000000000006',
      42161: '0x82aF49447D8a07e3bd95BD0d56f35241523fBab1',
      59144: '0xe5D7C2a44FfDDf6b295A15c148167daaAf5Cf34f',
    },
  },
]

/** The destination chain is never asked, so only these tokens have units there. */
export function arrivalOn(chain: number | string, word: Hex, amount: bigint): Arrival {
  const token = accountOn(chain, word)
  const known = commonTokens.find(({ at }) => typeof chain === 'number' && at[chain] === token)
  return { amount, token, units: known && { symbol: known.symbol, decimals: known.decimals } }
}
