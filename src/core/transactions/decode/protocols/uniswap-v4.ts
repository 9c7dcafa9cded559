import { type Address, type Hex, hexToBytes, zeroAddress } from 'viem'
import type { Asset } from '../../simulate/chain-simulation.ts'
import { decodeExactly } from '../decoder.ts'
import { larger, type RouterLedger } from '../router-ledger.ts'
import { recipientOf, sidesOf } from './uniswap-v3.ts'

/** As an amount, whatever the router holds. */
export const contractBalance = 2n ** 255n

export const assetOf = (token: Address): Asset => (token === zeroAddress ? 'native' : token)

const action = {
  exactInSingle: 0x06,
  exactIn: 0x07,
  exactOutSingle: 0x08,
  exactOut: 0x09,
  settle: 0x0b,
  settleAll: 0x0c,
  take: 0x0e,
  takeAll: 0x0f,
  takePortion: 0x10,
}

/** A path starts from the token whose amount is exact. */
function swapOf(code: number, input: Hex) {
  const exact = code <= action.exactIn ? 'in' : 'out'
  if (code === action.exactInSingle || code === action.exactOutSingle) {
    const [[[token0, token1], zeroForOne, amount, limit]] = decodeExactly(
      '((address, address, uint24, int24, address), bool, uint128, uint128, bytes)',
      input,
    )
    const [from, to] = zeroForOne ? [token0, token1] : [token1, token0]
    return { from, to, ...sidesOf(exact, amount, limit) }
  }
  const [[token, path, amount, limit]] = decodeExactly(
    '(address, (address, uint24, int24, address, bytes)[], uint128, uint128)',
    input,
  )
  const other = path.at(exact === 'in' ? -1 : 0)?.[0]
  if (!other) throw new Error('Not a path')
  const [from, to] = exact === 'in' ? [token, other] : [other, token]
  return { from, to, ...sidesOf(exact, amount, limit) }
}

/** Follows the Universal Router's V4 command. Throws at an action that it cannot follow. */
export function followV4(input: Hex, ledger: RouterLedger) {
  const [actions, inputs] = decodeExactly('bytes, bytes[]', input)
  // The least that the pools owe the router, by token. Below zero, the most that it owes them.
  const credits = new Map<Address, bigint>()
  const creditOf = (token: Address) => credits.get(token) ?? 0n
  const add = (token: Address, amount: bigint) => credits.set(token, creditOf(token) + amount)

  // An amount of zero stands for the whole debt or credit.
  const settle = (token: Address, given: bigint, isAccountPaying: boolean) => {
    const amount = given || -creditOf(token)
    if (!isAccountPaying || token === zeroAddress) {
      const spent = amount === contractBalance ? 'all' : larger(amount, 0n)
      return add(token, ledger.spend(assetOf(token), spent))
    }
    if (amount <= 0n || amount === contractBalance) throw new Error('No bound on what is paid')
    ledger.charge(token, amount)
    return add(token, amount)
  }
  const take = (token: Address, to: Address, minimum: bigint) => {
    ledger.deliver(assetOf(token), to, larger(creditOf(token), minimum))
    credits.delete(token)
  }

  for (const [index, code] of hexToBytes(actions).entries()) {
    const input = inputs[index] ?? '0x'
    if (code >= action.exactInSingle && code <= action.exactOut) {
      const { from, to, exact, amountIn, amountOut } = swapOf(code, input)
      if (exact === 'out' && amountOut === 0n) throw new Error('No amount to buy')
      add(from, -(amountIn || creditOf(from)))
      add(to, amountOut)
      ledger.noteSide(exact)
    } else if (code === action.settle) {
      settle(...decodeExactly('address, uint256, bool', input))
    } else if (code === action.settleAll) {
      settle(decodeExactly('address, uint256', input)[0], 0n, true)
    } else if (code === action.takeAll) {
      const [token, minimum] = decodeExactly('address, uint256', input)
      take(token, ledger.account, minimum)
    } else if (code === action.take || code === action.takePortion) {
      const [token, recipient, given] = decodeExactly('address, address, uint256', input)
      const to = recipientOf(recipient, ledger)
      const bps = code === action.takePortion ? given : undefined
      const amount = bps === undefined ? given : (larger(creditOf(token), 0n) * bps) / 10_000n
      if (code === action.take && given === 0n) take(token, to, 0n)
      else {
        add(token, -amount)
        ledger.payPart(assetOf(token), to, amount, bps)
      }
    } else throw new Error('Not an action of a swap')
  }
}
