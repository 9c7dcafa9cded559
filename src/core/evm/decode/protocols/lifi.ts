import { type Address, type Hex, parseAbi } from 'viem'
import { assetAt, type Decoder, match } from '../decoder.ts'
import type { Fee, Intent } from '../intent.ts'

export const stepStruct =
  'struct Step { address callTo; address approveTo; address sendingAssetId; address receivingAssetId; uint256 fromAmount; bytes callData; bool requiresDeposit; }'

export interface LifiSwap {
  sendingAssetId: Address
  receivingAssetId: Address
  fromAmount: bigint
  callData: Hex
  requiresDeposit: boolean
}

const terms = 'bytes32 id, string integrator, string referrer, address receiver, uint256 minimum'

const swapAbi = parseAbi([
  stepStruct,
  `function swapTokensGeneric(${terms}, Step[] steps)`,
  `function swapTokensSingleV3ERC20ToERC20(${terms}, Step step)`,
  `function swapTokensSingleV3ERC20ToNative(${terms}, Step step)`,
  `function swapTokensSingleV3NativeToERC20(${terms}, Step step)`,
  `function swapTokensMultipleV3ERC20ToERC20(${terms}, Step[] steps)`,
  `function swapTokensMultipleV3ERC20ToNative(${terms}, Step[] steps)`,
  `function swapTokensMultipleV3NativeToERC20(${terms}, Step[] steps)`,
])

const feeAbi = parseAbi([
  'function collectTokenFees(address token, uint256 integratorFee, uint256 lifiFee, address integrator)',
  'function collectNativeFees(uint256 integratorFee, uint256 lifiFee, address integrator)',
  'function forwardERC20Fees(address token, (address to, uint256 amount)[] shares)',
  'function forwardNativeFees((address to, uint256 amount)[] shares)',
])

function feesOf({ callData }: LifiSwap): Fee[] {
  const args = match(feeAbi, callData)?.args
  if (!args) return []
  const asset = typeof args[0] === 'string' ? assetAt(args[0]) : 'native'
  if (args.length === 1 || args.length === 2)
    return (args.length === 1 ? args[0] : args[1]).map((share) => ({ ...share, asset }))
  const [amount, lifiFee, to] = args.length === 3 ? args : [args[1], args[2], args[3]]
  return [
    { asset, amount, to },
    { asset, amount: lifiFee },
  ]
}

/** What a list of steps takes from the account. Nothing, unless that is one asset. */
export function inputOf(steps: readonly LifiSwap[]) {
  const deposits = steps.filter(({ requiresDeposit }) => requiresDeposit)
  const [token, ...others] = new Set(deposits.map(({ sendingAssetId }) => sendingAssetId))
  if (!token || others.length > 0) return undefined
  return {
    asset: assetAt(token),
    amount: deposits.reduce((total, { fromAmount }) => total + fromAmount, 0n),
    fees: steps.flatMap(feesOf).filter(({ amount }) => amount),
  }
}

const diamond = '0x1231DEB6f5749EF6cE6943a275A1D3E7486F4EaE'

export const lifi: Decoder = {
  contracts: {
    'LI.FI': { 1: diamond, 10: diamond, 137: diamond, 8453: diamond, 42161: diamond },
  },
  call({ to: router, value, data }): Intent | undefined {
    const found = match(swapAbi, data)
    if (!found) return undefined
    const [, , , to, amountOut, given] = found.args
    // A single step is paid for whatever its flag says.
    const steps = 'callData' in given ? [{ ...given, requiresDeposit: true }] : given
    const input = inputOf(steps)
    const last = steps.at(-1)
    if (!input || !last) return undefined
    // The function's name settles which side is the native coin, whatever the steps say.
    const assetIn = found.functionName.includes('NativeTo') ? 'native' : input.asset
    return {
      kind: 'swap',
      router,
      exact: 'in',
      assetIn,
      assetOut: found.functionName.endsWith('ToNative') ? 'native' : assetAt(last.receivingAssetId),
      amountIn: assetIn === 'native' ? value : input.amount,
      amountOut,
      to,
      fees: input.fees,
    }
  },
}
