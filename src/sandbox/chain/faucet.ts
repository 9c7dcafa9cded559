import {
  type Address,
  concat,
  getAddress,
  keccak256,
  pad,
  parseEther,
  parseUnits,
  toHex,
} from 'viem'
import { eth, usdc, weth } from './assets.ts'
import type { Chain } from './chain.ts'

export type Faucet = ReturnType<typeof createFaucet>

/** Gives an account 100 ETH and 10,000 USDC, once. It edits state, so no block or nonce is used. */
export function createFaucet(chain: Chain) {
  const grants = new Map<Address, Promise<void>>()

  async function grant(address: Address) {
    const code = await chain.client.getCode({ address })
    const isDelegatedAccount = code?.startsWith('0xef0100')
    if (code && !isDelegatedAccount) return
    const value = (await chain.balanceOf(address, eth)) + parseEther('100')
    await chain.client.setBalance({ address, value })
    const tokens = (await chain.balanceOf(address, usdc)) + parseUnits('10000', usdc.decimals)
    await chain.client.setStorageAt({
      address: usdc.address,
      index: keccak256(concat([pad(address), pad('0x00')])),
      value: toHex(tokens, { size: 32 }),
    })
  }

  function fund(account: Address) {
    const address = getAddress(account)
    const granted = grants.get(address) ?? grant(address)
    grants.set(address, granted)
    return granted
  }

  return {
    fund,
    /** For balance queries. Looking at a payee must show what was paid, and no more. */
    async fundIfEmpty(account: Address) {
      if (grants.has(getAddress(account))) return fund(account)
      const held = await Promise.all([eth, usdc, weth].map((a) => chain.balanceOf(account, a)))
      if (held.every((amount) => amount === 0n)) await fund(account)
    },
  }
}
