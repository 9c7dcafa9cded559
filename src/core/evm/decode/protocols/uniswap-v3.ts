import { type Address, type Hex, parseAbi, size, slice, zeroAddress } from 'viem'
import { toAddress } from '../../../base/address.ts'
import { type Decoder, type Match, match } from '../decoder.ts'
import { RouterTally, type Trade } from '../router-tally.ts'

const tokensAndFee = 'address tokenIn, address tokenOut, uint24 fee'
// An exact input gives the amount in and then the least out. An exact output is the reverse.
const amounts = 'uint256 amount, uint256 limit'
const fee = 'uint256 feeBips, address feeRecipient'

/** The first router has a deadline in each swap. SwapRouter02 has it in the multicall. */
const swapAbi = parseAbi([
  'struct Single { address tokenIn; address tokenOut; uint24 fee; address recipient; uint256 amount; uint256 limit; uint160 priceLimit; }',
  `function exactInputSingle((${tokensAndFee}, address recipient, uint256 deadline, ${amounts}, uint160 priceLimit) swap)`,
  `function exactOutputSingle((${tokensAndFee}, address recipient, uint256 deadline, ${amounts}, uint160 priceLimit) swap)`,
  `function exactInput((bytes path, address recipient, uint256 deadline, ${amounts}) swap)`,
  `function exactOutput((bytes path, address recipient, uint256 deadline, ${amounts}) swap)`,
  'function exactInputSingle(Single swap)',
  'function exactOutputSingle(Single swap)',
  `function exactInput((bytes path, address recipient, ${amounts}) swap)`,
  `function exactOutput((bytes path, address recipient, ${amounts}) swap)`,
  `function swapExactTokensForTokens(${amounts}, address[] path, address recipient)`,
  `function swapTokensForExactTokens(${amounts}, address[] path, address recipient)`,
])

const paymentAbi = parseAbi([
  'function refundETH()',
  'function wrapETH(uint256 amount)',
  'function pull(address token, uint256 amount)',
  'function selfPermit(address token, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s)',
  'function selfPermitIfNecessary(address token, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s)',
  'function unwrapWETH9(uint256 amount)',
  'function unwrapWETH9(uint256 amount, address recipient)',
  `function unwrapWETH9WithFee(uint256 amount, ${fee})`,
  `function unwrapWETH9WithFee(uint256 amount, address recipient, ${fee})`,
  'function sweepToken(address token, uint256 amount)',
  'function sweepToken(address token, uint256 amount, address recipient)',
  `function sweepTokenWithFee(address token, uint256 amount, ${fee})`,
  `function sweepTokenWithFee(address token, uint256 amount, address recipient, ${fee})`,
])

/** The arguments of all of `paymentAbi`, by name. Each function has only some. */
interface Payment {
  token: Address
  amount: bigint
  deadline: bigint
  recipient?: Address
  feeBips: bigint
  feeRecipient?: Address
}

const multicallAbi = parseAbi([
  'function multicall(bytes[] calls)',
  'function multicall(uint256 deadline, bytes[] calls)',
  'function multicall(bytes32 previousBlockhash, bytes[] calls)',
])

/** Uniswap's newer routers read address 1 as the caller, and address 2 as themselves. */
export function recipientOf(address: Address, { account, router }: RouterTally): Address {
  return BigInt(address) === 1n ? account : BigInt(address) === 2n ? router : address
}

/** The tokens in and out. A V3 path packs tokens and fees, and runs backwards for an exact output. */
export function endsOf(path: Hex | readonly Address[], exact: Trade['exact']) {
  const isPacked = typeof path === 'string'
  if (isPacked && (size(path) < 43 || size(path) % 23 !== 20)) throw new Error('Not a path')
  const tokens = isPacked ? [slice(path, 0, 20), slice(path, -20)] : path
  const [first, last] = [toAddress(tokens[0] ?? ''), toAddress(tokens.at(-1) ?? '')]
  return isPacked && exact === 'out'
    ? { assetIn: last, assetOut: first }
    : { assetIn: first, assetOut: last }
}

export function sidesOf(exact: Trade['exact'], amount: bigint, limit: bigint) {
  return exact === 'in'
    ? { exact, amountIn: amount, amountOut: limit }
    : { exact, amountIn: limit, amountOut: amount }
}

/** Returns the swap's own deadline, if it has one. */
function followSwap({ functionName, args }: Match<typeof swapAbi>, tally: RouterTally) {
  const swap =
    args.length === 1
      ? args[0]
      : { amount: args[0], limit: args[1], path: args[2], recipient: args[3] }
  const exact = /^(exactInput|swapExact)/.test(functionName) ? 'in' : 'out'
  const ends =
    'path' in swap ? endsOf(swap.path, exact) : { assetIn: swap.tokenIn, assetOut: swap.tokenOut }
  const sides = sidesOf(exact, swap.amount, swap.limit)
  const deadline = 'deadline' in swap ? (swap.deadline as bigint) : undefined
  const firstRouterRecipient = swap.recipient === zeroAddress ? tally.router : swap.recipient
  const to = deadline === undefined ? recipientOf(swap.recipient, tally) : firstRouterRecipient
  const mayStopShort = 'priceLimit' in swap && swap.priceLimit > 0n
  const trade = { ...ends, ...sides, to, mayStopShort }

  // At its price limit, an exact output stops short and still succeeds.
  if (exact === 'out' && mayStopShort) {
    tally.skip()
    trade.amountOut = 0n
  }
  const coin = tally.held('native')
  if (exact === 'in' && swap.amount === 0n) {
    tally.trade({ ...trade, amountIn: 'all', payer: 'router' })
  } else if (coin > 0n && !tally.weth) {
    // Whether the coin pays for this depends on which token wraps it here.
    tally.skip()
    tally.deliver(ends.assetOut, to, trade.amountOut)
  } else if (ends.assetIn === tally.weth && coin >= sides.amountIn) {
    tally.trade({ ...trade, assetIn: 'native', payer: 'router' })
  } else {
    // The router pays with the coin if the price lets that suffice, and else with the account's token.
    if (ends.assetIn === tally.weth && coin > 0n && (exact === 'out' || mayStopShort))
      tally.spendUpTo('native', coin)
    tally.trade({ ...trade, payer: 'account' })
  }
  return deadline
}

function followPayment(found: Match<typeof paymentAbi>, tally: RouterTally) {
  const { account, router } = tally
  const named = found.item.inputs.map(({ name }, index) => [name, found.args?.[index]])
  const payment: Payment = Object.fromEntries(named)
  const { token, amount, deadline, recipient = account, feeBips, feeRecipient } = payment
  switch (found.functionName) {
    case 'refundETH':
      return tally.sweep('native', account, 0n)
    case 'wrapETH':
      return tally.wrap(router, amount)
    case 'pull':
      return tally.pull(token, amount)
    case 'selfPermit':
    case 'selfPermitIfNecessary':
      tally.others.push({ kind: 'allow', via: 'permit', token, spender: router, amount, deadline })
      return
  }
  // Unwrapping pays out only the wrapped coin, and leaves any that was sent with the call.
  const unwraps = found.functionName.startsWith('unwrap')
  const [asset, paidAs] = unwraps ? [tally.weth, 'native' as const] : [token, token]
  if (!asset) return tally.skip()
  // The minimum is checked before the fee comes off.
  tally.sweep(asset, router, amount)
  if (feeRecipient) tally.payShare(asset, feeRecipient, feeBips, paidAs)
  tally.sweep(asset, recipient, 0n, paidAs)
}

const router02 = '0x68b3465833fb72A70ecDF485E0e4C7bD8665Fc45'
const routers = [router02, '0xE592427A0AEce92De3Edee1F18E0157C05861564'] as const

export const uniswapV3: Decoder = {
  contracts: {
    'Uniswap V3 Router': {
      1: routers,
      10: routers,
      137: routers,
      8453: '0x2626664c2603336E57B271c5C0b26F421741e481',
      42161: routers,
      84532: '0x94cC0AaC535CCDB3C01d6787D6413C739ae12bc4',
      421614: '0x101F443B4d1b059569D643917553c771E1b9663E',
      11155111: '0x3bFA4769FB09eefC5a80d6E87c3B9C650f7Ae48E',
      11155420: '0x94cC0AaC535CCDB3C01d6787D6413C739ae12bc4',
    },
  },
  call(call, scope) {
    const outer = match(multicallAbi, call.data)?.args
    const steps = outer ? (outer.length === 1 ? outer[0] : outer[1]) : [call.data]
    if (!steps.some((data) => match(swapAbi, data))) return undefined

    const tally = new RouterTally(call, scope)
    let deadline = typeof outer?.[0] === 'bigint' ? outer[0] : undefined
    for (const data of steps) {
      const [swap, payment] = [match(swapAbi, data), match(paymentAbi, data)]
      const own = swap && followSwap(swap, tally)
      if (own !== undefined && (deadline === undefined || own < deadline)) deadline = own
      if (payment) followPayment(payment, tally)
      else if (!swap) tally.skip()
    }
    return tally.intents({ deadline })
  },
}
