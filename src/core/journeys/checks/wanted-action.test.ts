import { expect, test } from 'vitest'
import { actionsOf } from '../../evm/decode/actions.ts'
import { multicall3 } from '../../evm/decode/contract-facts.ts'
import {
  approve,
  call,
  me,
  mystery,
  pay,
  review,
  router,
  soon,
  stranger,
  swap,
  transfer,
  usdc,
  vault,
  weth,
} from '../../evm/decode/testing/requests.ts'
import { fitAction } from './wanted-action.ts'

const buy = call(
  router,
  'swapTokensForExactTokens(uint256,uint256,address[],address,uint256)',
  1n,
  9n,
  [usdc, weth],
  me,
  soon,
)
const redeem = call(vault, 'redeem(uint256,address,address)', 9n, me, me)
const { data } = transfer(stranger, 9n)
const twice = call(usdc, 'multicall(bytes[])', [data, data])
const relayed = call(multicall3, 'aggregate((address,bytes)[])', [[usdc, data]])
const big = 10n ** 30n

test.each([
  ['the coin', pay(stranger, big), { action: 'send', token: 'native', amount: big }, [true]],
  ['one unit off', pay(stranger, big), { amount: big + 1n }, [false]],
  [
    'a spender',
    approve(9n),
    { action: 'approve', token: usdc, amount: 9n, recipient: router },
    [true],
  ],
  ['what a swap pays', swap(), { token: usdc, amount: 100_000_000n, recipient: me }, [true]],
  ['what a swap buys', swap(), { token: weth }, [false]],
  ['an amount that is a limit', buy, { action: 'swap', amount: 9n }, [undefined]],
  ['the token of that limit', buy, { action: 'swap', token: usdc }, [true]],
  ["a vault's asset", redeem, { action: 'withdraw', token: usdc }, [true]],
  ['an amount in shares', redeem, { amount: 9n }, [undefined]],
  ['two payments in one call', twice, { action: 'send', amount: 9n }, [true, true]],
  ["a relay's own tokens", relayed, { action: 'send', recipient: stranger }, [undefined]],
  ['an unknown call', call(mystery, 'pay(address)', stranger), { action: 'send' }, [undefined]],
])('%s', (_, payload, wanted, fits) => {
  const actions = review([payload])
    .intents.flat()
    .flatMap((intent) => actionsOf(intent, me))
  expect(actions.map((action) => fitAction(wanted, action))).toEqual(fits)
})
