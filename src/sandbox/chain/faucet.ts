import { type Address, concat, keccak256, pad, parseEther, parseUnits, toHex } from 'viem'
import { toAddress } from '#core/base/address.ts'
import { eth, type Token, usdc, weth } from './assets.ts'
import type { Chain } from './chain.ts'

/** For tokens that keep their balances in storage slot 0. */
export async function giveTokens(chain: Chain, account: Address, token: Token, amount: bigint) {
  await chain.client.setStorageAt({
    address: token.address,
    index: keccak256(concat([pad(account), pad('0x00')])),
    value: toHex((await chain.balanceOf(account, token)) + amount, { size: 32 }),
  })
}

/** Enough for a few large transactions. */
const gasAllowance = 10_000_000n

/**
 * Gives an account 100 ETH and 10,000 USDC, once. It edits state, so no block or nonce is used.
 * On a fork, holdings are real ones, and only an account that asks is given those.
 */
export function createFaucet(chain: Chain) {
  const grants = new Map<Address, Promise<void>>()

  async function grant(address: Address) {
    const code = await chain.client.getCode({ address })
    const isDelegatedAccount = code?.startsWith('0xef0100')
    if (code && !isDelegatedAccount) return
    const value = (await chain.balanceOf(address, eth)) + parseEther('100')
    await chain.client.setBalance({ address, value })
    await giveTokens(chain, address, usdc, parseUnits('10000', usdc.decimals))
  }

  function fund(account: Address) {
    const address = toAddress(account)
    const granted = grants.get(address) ?? grant(address)
    grants.set(address, granted)
    // A fork's source may fail once, and answer the next time.
    granted.catch(() => grants.delete(address))
    return granted
  }

  async function coverGas(address: Address) {
    if ((await chain.balanceOf(address, eth)) > 0n) return
    const value = gasAllowance * (await chain.client.getGasPrice())
    await chain.client.setBalance({ address, value })
  }

  return {
    /** For an account that an App is about to act for. */
    fund: chain.isFork ? coverGas : fund,
    fundOnRequest: fund,
    /** For balance queries. Looking at a payee must show what was paid, and no more. */
    async fundIfEmpty(account: Address) {
      if (chain.isFork) return
      if (grants.has(toAddress(account))) return fund(account)
      const held = await Promise.all([eth, usdc, weth].map((a) => chain.balanceOf(account, a)))
      if (held.every((amount) => amount === 0n)) await fund(account)
    },
  }
}
