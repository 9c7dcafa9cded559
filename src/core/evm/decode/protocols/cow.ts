import { type Address, parseAbiParameter, zeroAddress, zeroHash } from 'viem'
import { assetAt, type Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'

const orderStruct = parseAbiParameter(
  '(address sellToken, address buyToken, address receiver, uint256 sellAmount, uint256 buyAmount, uint32 validTo, bytes32 appData, uint256 feeAmount, string kind, bool partiallyFillable, string sellTokenBalance, string buyTokenBalance) Order',
)

const settlement = '0x9008D19f58AAbD9eD0D60971565AA8510560ab41'
const relayer = '0xC92E8bdf79f0507f65a392b0ab4667716BFE0110'

const onItsChains = (address: Address) =>
  Object.fromEntries([1, 10, 56, 100, 137, 8453, 42161, 43114, 11155111].map((id) => [id, address]))

export const cow: Decoder = {
  contracts: {
    'CoW Protocol': onItsChains(settlement),
    'CoW Vault Relayer': onItsChains(relayer),
  },
  usualApproval: 'lasting',
  message(data, { contract, sender }) {
    const order = signedStruct(orderStruct, data)
    if (!order || !contract || (order.kind !== 'sell' && order.kind !== 'buy')) return undefined
    // The other balances are held in Balancer's vault, not in the account.
    if (order.sellTokenBalance !== 'erc20' || order.buyTokenBalance !== 'erc20') return undefined
    return {
      kind: 'swap',
      isOrder: true,
      inParts: order.partiallyFillable,
      router: contract,
      ...(contract === settlement && { pulledBy: relayer }),
      exact: order.kind === 'sell' ? 'in' : 'out',
      assetIn: order.sellToken,
      // The fee is taken on top of the amount that is sold.
      amountIn: order.sellAmount + order.feeAmount,
      assetOut: assetAt(order.buyToken),
      amountOut: order.buyAmount,
      to: order.receiver === zeroAddress ? sender : order.receiver,
      deadline: BigInt(order.validTo),
      leavesOut:
        order.appData === zeroHash ? undefined : 'Which hooks and fees its app data names.',
    }
  },
}
