import { type Address, type DecodeFunctionDataReturnType, parseAbi } from 'viem'
import type { Asset } from '../../../thread/chain-simulation.ts'
import type { Call } from '../../../thread/request.ts'
import { type Decoder, match } from '../decoder.ts'
import type { Intent, IntentOf } from '../intent.ts'

const exactIn =
  '(uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline)'
const exactOut =
  '(uint256 amountOut, uint256 amountInMax, address[] path, address to, uint256 deadline)'
const payable = '(uint256 amountOut, address[] path, address to, uint256 deadline)'

const routerAbi = parseAbi([
  `function swapExactTokensForTokens${exactIn}`,
  `function swapExactTokensForTokensSupportingFeeOnTransferTokens${exactIn}`,
  `function swapExactTokensForETH${exactIn}`,
  `function swapExactTokensForETHSupportingFeeOnTransferTokens${exactIn}`,
  `function swapTokensForExactTokens${exactOut}`,
  `function swapTokensForExactETH${exactOut}`,
  `function swapExactETHForTokens${payable}`,
  `function swapExactETHForTokensSupportingFeeOnTransferTokens${payable}`,
  `function swapETHForExactTokens${payable}`,
  'function addLiquidity(address a, address b, uint256 amountA, uint256 amountB, uint256 minA, uint256 minB, address to, uint256 deadline)',
  'function addLiquidityETH(address token, uint256 amount, uint256 min, uint256 minETH, address to, uint256 deadline)',
  'function removeLiquidity(address a, address b, uint256 liquidity, uint256 minA, uint256 minB, address to, uint256 deadline)',
  'function removeLiquidityETH(address token, uint256 liquidity, uint256 min, uint256 minETH, address to, uint256 deadline)',
])

function readRouterCall(
  { functionName, args }: DecodeFunctionDataReturnType<typeof routerAbi>,
  { to: router, value }: Call,
): Intent | undefined {
  const liquidity = (
    action: 'add' | 'remove',
    to: Address,
    deadline: bigint,
    ...legs: [Asset, bigint][]
  ): IntentOf<'liquidity'> => ({
    kind: 'liquidity',
    action,
    router,
    to,
    deadline,
    legs: legs.map(([asset, amount]) => ({ asset, amount })),
  })
  switch (functionName) {
    case 'addLiquidity':
      return {
        ...liquidity('add', args[6], args[7], [args[0], args[2]], [args[1], args[3]]),
        leastIn: [args[4], args[5]],
      }
    case 'addLiquidityETH':
      return {
        ...liquidity('add', args[4], args[5], [args[0], args[1]], ['native', value]),
        leastIn: [args[2], args[3]],
      }
    case 'removeLiquidity':
      return liquidity('remove', args[5], args[6], [args[0], args[3]], [args[1], args[4]])
    case 'removeLiquidityETH':
      return liquidity('remove', args[4], args[5], [args[0], args[2]], ['native', args[3]])
  }

  const exact = functionName.startsWith('swapExact') ? 'in' : 'out'
  const paysNative = args.length === 4
  const [path, to, deadline] = paysNative
    ? [args[1], args[2], args[3]]
    : [args[2], args[3], args[4]]
  const [amountIn, amountOut] = paysNative
    ? [value, args[0]]
    : exact === 'in'
      ? [args[0], args[1]]
      : [args[1], args[0]]
  const assetIn = paysNative ? 'native' : path[0]
  const assetOut = /For(Exact)?ETH/.test(functionName) ? 'native' : path.at(-1)
  if (!assetIn || !assetOut) return undefined
  return { kind: 'swap', router, exact, assetIn, assetOut, amountIn, amountOut, to, deadline }
}

export const uniswapV2: Decoder = {
  contracts: {
    'Uniswap V2 Router': {
      1: '0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D',
      10: '0x4A7b5Da61326A6379179b40d00F57E5bbDC962c2',
      137: '0xedf6066a2b290C185783862C7F4776A2C8077AD1',
      8453: '0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24',
      42161: '0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24',
    },
  },
  call(call) {
    const found = match(routerAbi, call.data)
    return found && readRouterCall(found, call)
  },
}
