import { parseAbi } from 'viem'
import { type Decoder, match } from '../decoder.ts'

const rest = 'uint256 amountOutMin, Route[] routes, address to, uint256 deadline'

const abi = parseAbi([
  'struct Route { address from; address to; bool stable; address factory; }',
  `function swapExactTokensForTokens(uint256 amountIn, ${rest})`,
  `function swapExactTokensForTokensSupportingFeeOnTransferTokens(uint256 amountIn, ${rest})`,
  `function swapExactTokensForETH(uint256 amountIn, ${rest})`,
  `function swapExactTokensForETHSupportingFeeOnTransferTokens(uint256 amountIn, ${rest})`,
  `function swapExactETHForTokens(${rest})`,
  `function swapExactETHForTokensSupportingFeeOnTransferTokens(${rest})`,
])

export const aerodrome: Decoder = {
  contracts: { 'Aerodrome Router': { 8453: '0xcF77a3Ba9A5CA399B7c97c74d54e5b1Beb874E43' } },
  call({ to: router, value, data }) {
    const found = match(abi, data)
    if (!found) return undefined
    const { functionName, args } = found
    const [amountIn, amountOut, routes, to, deadline] =
      args.length === 4 ? ([value, ...args] as const) : args
    const assetIn = args.length === 4 ? 'native' : routes[0]?.from
    const assetOut = functionName.includes('ForETH') ? 'native' : routes.at(-1)?.to
    if (!assetIn || !assetOut) return undefined
    const terms = { assetIn, assetOut, amountIn, amountOut, to, deadline } as const
    return { kind: 'swap', router, exact: 'in', ...terms }
  },
}
