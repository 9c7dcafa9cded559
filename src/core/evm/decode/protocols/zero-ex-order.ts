import { parseAbiParameter } from 'viem'
import { permit2 } from '../contract-facts.ts'
import { assetAt, type Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'
import { settlersOn } from './settlers.ts'

const transfer =
  '(address token, uint256 amount) permitted, address spender, uint256 nonce, uint256 deadline'
const slippage = 'address recipient, address buyToken, uint256 minAmountOut'

const withRoute = parseAbiParameter(
  `(${transfer}, (${slippage}, bytes[] actions) slippageAndActions) PermitWitnessTransferFrom`,
)
const withoutRoute = parseAbiParameter(
  `(${transfer}, (${slippage}) slippage) PermitWitnessTransferFrom`,
)

/** 0x's gasless swaps: a Permit2 transfer whose witness holds the terms. */
export const zeroExOrder: Decoder = {
  message(data, { contract, chainId }) {
    const order = signedStruct(withRoute, data) ?? signedStruct(withoutRoute, data)
    // Only the spender enforces a witness. To any other, this is a plain permit to take the tokens.
    if (!order || contract !== permit2 || !settlersOn(chainId).has(order.spender)) return undefined
    const terms = 'slippage' in order ? order.slippage : order.slippageAndActions
    return {
      kind: 'swap',
      isOrder: true,
      router: order.spender,
      pulledBy: permit2,
      exact: 'in',
      assetIn: order.permitted.token,
      amountIn: order.permitted.amount,
      assetOut: assetAt(terms.buyToken),
      amountOut: terms.minAmountOut,
      to: terms.recipient,
      deadline: order.deadline,
      leavesOut: 'actions' in terms ? 'Which route it takes, and the fees on that.' : undefined,
    }
  },
}
