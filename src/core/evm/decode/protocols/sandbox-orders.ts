import { parseAbiParameter } from 'viem'
import type { Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'

const orderStruct = parseAbiParameter(
  '(address maker, address sellToken, uint256 sellAmount, address buyToken, uint256 minBuyAmount, uint256 deadline, uint256 salt) Order',
)

/** The sandbox's `orders` App, whose orders no contract fills. */
export const sandboxOrders: Decoder = {
  message(data, { contract }) {
    const order = signedStruct(orderStruct, data)
    if (!order || data.domain.name !== 'Sandbox Orders') return undefined
    return {
      kind: 'swap',
      isOrder: true,
      router: contract,
      exact: 'in',
      assetIn: order.sellToken,
      amountIn: order.sellAmount,
      assetOut: order.buyToken,
      amountOut: order.minBuyAmount,
      to: order.maker,
      deadline: order.deadline,
    }
  },
}
