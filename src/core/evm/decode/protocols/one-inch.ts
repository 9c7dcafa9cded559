import { parseAbi, zeroAddress } from 'viem'
import { assetAt, type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'

// `unoswap` and its kin name only pools, so their bytes do not say which token is bought.
const abi = parseAbi([
  'struct Terms { address srcToken; address dstToken; address srcReceiver; address dstReceiver; uint256 amount; uint256 minReturnAmount; uint256 flags; }',
  'function swap(address executor, Terms terms, bytes route)',
  'function swap(address executor, Terms terms, bytes permit, bytes route)',
])

const routers = [
  '0x1111111254EEB25477B68fb85Ed929f73A960582',
  '0x111111125421cA6dc452d289314280a0f8842A65',
] as const

export const oneInch: Decoder = {
  contracts: {
    '1inch Router': { 1: routers, 10: routers, 137: routers, 8453: routers, 42161: routers },
  },
  call({ to: router, data }, { sender }) {
    const args = match(abi, data)?.args
    if (!args) return undefined
    // The router checks the minimum and pays out itself, whatever the executor does with the route.
    const { srcToken, dstToken, dstReceiver, amount, minReturnAmount } = args[1]
    const swap: Intent = {
      kind: 'swap',
      router,
      exact: 'in',
      assetIn: assetAt(srcToken),
      assetOut: assetAt(dstToken),
      amountIn: amount,
      amountOut: minReturnAmount,
      to: dstReceiver === zeroAddress ? sender : dstReceiver,
      leavesOut: 'Any fee or deadline inside its route. The minimum holds after fees.',
    }
    const hasPermit = args.length === 4 && args[2] !== '0x'
    return hasPermit ? [{ kind: 'unknown', target: router, value: 0n }, swap] : swap
  },
}
