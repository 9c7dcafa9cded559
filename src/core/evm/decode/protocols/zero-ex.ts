import { parseAbi } from 'viem'
import { assetAt, type Decoder, match } from '../decoder.ts'

const allowanceHolder = '0x0000000000001fF3684f28c67538d4D072C22734'

const holderAbi = parseAbi([
  'function exec(address operator, address token, uint256 amount, address target, bytes data)',
])

const settlerAbi = parseAbi([
  'function execute((address recipient, address buyToken, uint256 minAmountOut) slippage, bytes[] actions, bytes32 tag)',
])

export const zeroEx: Decoder = {
  contracts: { '0x AllowanceHolder': allowanceHolder },
  call({ to, value, data }) {
    const args = match(holderAbi, data)?.args
    if (!args) return undefined
    const [operator, token, amount, settler, inner] = args
    const slippage = match(settlerAbi, inner)?.args[0]
    // The operator may take the tokens, and only the target is held to the minimum.
    if (!slippage || operator !== settler) return undefined
    const assetIn = assetAt(token)
    return {
      kind: 'swap',
      // The holder hands the tokens to any contract, so the trust is in the Settler.
      router: to === allowanceHolder ? settler : to,
      pulledBy: to,
      exact: 'in',
      assetIn,
      assetOut: assetAt(slippage.buyToken),
      amountIn: assetIn === 'native' ? value : amount,
      amountOut: slippage.minAmountOut,
      to: slippage.recipient,
      leavesOut: 'Any fee or deadline inside its route. The minimum holds after fees.',
    }
  },
}
