import { type Address, type Hex, hexToBytes, zeroAddress } from 'viem'
import type { Asset } from '../../../thread/chain-simulation.ts'
import { decodeExactly } from '../decoder.ts'
import { larger, type RouterTally, type Trade } from '../router-tally.ts'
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

const pool = '(address, address, uint24, int24, address)'
const hops = '(address, uint24, int24, address, bytes)[]'

function singleSwapOf(input: Hex, hasHopLimits: boolean) {
  const [[[token0, token1], zeroForOne, amount, limit]] = hasHopLimits
    ? decodeExactly(`(${pool}, bool, uint128, uint128, uint256, bytes)`, input)
    : decodeExactly(`(${pool}, bool, uint128, uint128, bytes)`, input)
  const [from, to] = zeroForOne ? [token0, token1] : [token1, token0]
  return { from, to, amount, limit }
}

/** The token whose amount is exact stands apart from the path. */
function pathSwapOf(input: Hex, hasHopLimits: boolean, exact: Trade['exact']) {
  const [swap] = hasHopLimits
    ? decodeExactly(`(address, ${hops}, uint256[], uint128, uint128)`, input)
    : decodeExactly(`(address, ${hops}, uint128, uint128)`, input)
  const [token, path] = swap
  const [amount, limit] = swap.length === 5 ? [swap[3], swap[4]] : [swap[2], swap[3]]
  const other = path.at(exact === 'in' ? -1 : 0)?.[0]
  if (!other) throw new Error('Not a path')
  const [from, to] = exact === 'in' ? [token, other] : [other, token]
  return { from, to, amount, limit }
}

/** Follows the Universal Router's V4 command. Throws at an action that it cannot follow. */
export function followV4(input: Hex, tally: RouterTally, hasHopLimits: boolean) {
  const [actions, inputs] = decodeExactly('bytes, bytes[]', input)
  // The least that the pools owe the router, by token. Below zero, the most that it owes them.
  const credits = new Map<Address, bigint>()
  const creditOf = (token: Address) => credits.get(token) ?? 0n
  const add = (token: Address, amount: bigint) => credits.set(token, creditOf(token) + amount)

  // The tokens whose debt is only a maximum.
  const capped = new Set<Address>()

  // An amount of zero stands for the whole debt or credit.
  const settle = (token: Address, given: bigint, isAccountPaying: boolean) => {
    const amount = given || -creditOf(token)
    if (!isAccountPaying || token === zeroAddress) {
      if (!given && capped.has(token))
        return add(token, tally.spendUpTo(assetOf(token), larger(amount, 0n)))
      const spent = amount === contractBalance ? 'all' : larger(amount, 0n)
      return add(token, tally.spend(assetOf(token), spent))
    }
    if (amount <= 0n || amount === contractBalance) throw new Error('No bound on what is paid')
    tally.charge(token, amount)
    return add(token, amount)
  }
  const take = (token: Address, to: Address, amount: bigint) => {
    tally.deliver(assetOf(token), to, amount)
    add(token, -amount)
  }

  for (const [index, code] of hexToBytes(actions).entries()) {
    const input = inputs[index] ?? '0x'
    if (code >= action.exactInSingle && code <= action.exactOut) {
      const exact = code <= action.exactIn ? 'in' : 'out'
      const isSingle = code === action.exactInSingle || code === action.exactOutSingle
      const { from, to, amount, limit } = (isSingle ? singleSwapOf : pathSwapOf)(
        input,
        hasHopLimits,
        exact,
      )
      const { amountIn, amountOut } = sidesOf(exact, amount, limit)
      if (exact === 'out' && amountOut === 0n) throw new Error('No amount to buy')
      add(from, -(amountIn || creditOf(from)))
      add(to, amountOut)
      if (exact === 'out') capped.add(from)
      tally.noteSide(exact)
    } else if (code === action.settle) {
      settle(...decodeExactly('address, uint256, bool', input))
    } else if (code === action.settleAll) {
      settle(decodeExactly('address, uint256', input)[0], 0n, true)
    } else if (code === action.takeAll) {
      const [token, minimum] = decodeExactly('address, uint256', input)
      take(token, tally.account, larger(creditOf(token), minimum))
      credits.delete(token)
    } else if (code === action.take) {
      const [token, recipient, amount] = decodeExactly('address, address, uint256', input)
      take(token, recipientOf(recipient, tally), amount || larger(creditOf(token), 0n))
    } else if (code === action.takePortion) {
      const [token, recipient, bps] = decodeExactly('address, address, uint256', input)
      const amount = (larger(creditOf(token), 0n) * bps) / 10_000n
      add(token, -amount)
      tally.payPart(assetOf(token), recipientOf(recipient, tally), amount, { bps })
    } else throw new Error('Not an action of a swap')
  }
}
