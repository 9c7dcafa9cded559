import { parseEther } from 'viem'
import { expect, test } from 'vitest'
import {
  facts,
  me,
  mystery,
  pay,
  router,
  stranger,
  usdc,
  weth,
} from '../../evm/decode/testing/requests.ts'
import { Wording } from '../../evm/decode/wording.ts'
import { findRisks } from './find-risks.ts'

const chainName = (id) => ({ 1: 'Ethereum', 8453: 'Base', 42161: 'Arbitrum One' })[id]
const words = new Wording({ account: me, facts, nativeSymbol: 'ETH', now: 0, chainName })
const found = (intent, label) =>
  findRisks({
    steps: [{ index: 0, label, payload: pay(router, 0n), intents: [intent] }],
    from: me,
    chainId: 1,
    words,
    simulation: undefined,
    review: undefined,
    wallet: { address: me, chainId: 1 },
    chainName,
    unresolved: [],
  }).map(({ level, rule }) => `${level} ${rule}`)

const hundred = 100_000_000n
const safe = mystery
const arriving = (amount, symbol = 'USDC') => ({ amount, units: { symbol, decimals: 6 } })
const paid = { asset: usdc, amount: hundred }
const bridge = {
  kind: 'bridge',
  router,
  ...paid,
  destinationChain: 8453,
  to: me,
  arrives: arriving(hundred),
}
const lend = (action) => ({ kind: 'lend', action, pool: router, ...paid, onBehalfOf: me })
const order = {
  kind: 'outcome-order',
  exchange: router,
  side: 'buy',
  outcome: 1n,
  shares: 10_000_000n,
  collateral: usdc,
  amount: 5_500_000n,
  to: me,
}
const swap = {
  kind: 'swap',
  router,
  assetIn: usdc,
  assetOut: weth,
  exact: 'in',
  amountIn: hundred,
  amountOut: parseEther('0.04'),
  to: me,
}
const falseLabel = ['serious labelDisagrees']
const unmatched = ['unchecked labelDisagrees']

// biome-ignore format: a table
test.each([
  ['Bridge 100 USDC from Ethereum to Base (99.95 USDC arrives)', { ...bridge, arrives: arriving(99_950_000n) }, []],
  ['Move 100 USDC to Arbitrum', { ...bridge, destinationChain: 42161 }, []],
  ['Approve and bridge 100 USDC', bridge, []],
  ['Bridge 100 USDC to your wallet on Arbitrum', bridge, falseLabel],
  ['Bridge 100 USDC: Ethereum → Optimism', bridge, falseLabel],
  ['Bridge 100 USDC to Base', { ...bridge, to: stranger }, ['serious outputToSomeoneElse']],
  ['Bridge 100 USDC to Solana', { ...bridge, destinationChain: 'Solana', to: `0x${'ab'.repeat(32)}` }, ['serious outputToSomeoneElse']],
  ['Bridge 100 USDC', { ...bridge, arrives: arriving(50_000_000n) }, ['serious atWorst']],
  ['Bridge 100 USDC', { ...bridge, arrives: arriving(hundred, 'DAI') }, ['caution atWorst']],
  ['Bridge 100 USDC', { ...bridge, arrives: { amount: hundred } }, ['caution atWorst']],
  ['Bridge 100 USDC', { ...bridge, arrives: arriving(95_000_000n) }, ['caution atWorst']],
  ['Bridge 100 USDC', { ...bridge, arrives: undefined }, ['unchecked atWorst']],
  ['Bridge 100 USDC', { ...bridge, arrives: arriving(0n) }, ['serious atWorst']],
  ['Bridge 100 USDC', { ...bridge, router: mystery }, ['caution unknownMiddleman']],
  ['Bridge 100 USDC', { ...bridge, safe, to: safe }, ['caution unseenSafe', 'caution contractOnOtherChain']],
  ['Deposit 100 USDC as collateral to borrow 0.02 WETH', lend('supply'), unmatched],
  ['Borrow 100 USDC against 1 WETH', lend('borrow'), unmatched],
  ['Repay the 100 USDC loan', lend('repay'), []],
  ['Borrow 10 USDC', lend('borrow'), falseLabel],
  ['Supply 100 USDC', { ...lend('supply'), onBehalfOf: stranger }, ['serious outputToSomeoneElse']],
  ['Borrow 100 USDC', { ...lend('borrow'), onBehalfOf: stranger, to: me }, ['serious someoneElsesPosition']],
  ['Withdraw 100 USDC', { ...lend('withdraw'), amount: 'all' }, unmatched],
  ['Withdraw all the USDC', { ...lend('withdraw'), amount: 'all' }, []],
  ['BUY 10 YES at 0.55', order, []],
  ['Buy 10 shares of TRUMP @ 55¢ for 5.50 USDC', order, []],
  ['Buy YES at 0.25', order, falseLabel],
  ['Buy 2 YES', order, unmatched],
  ['Sell 10 YES at 0.95', { ...order, side: 'sell' }, falseLabel],
  ['Buy YES', { ...order, amount: hundred }, ['serious aboveFaceValue']],
  ['Swap 100 USDC', { ...swap, fees: [{ bps: 85n }] }, []],
  ['Swap 100 USDC', { ...swap, fees: [{ bps: 5000n }] }, ['serious highFee']],
  ['Sell 100 USDC', { ...swap, isOrder: true, deadline: 2n ** 32n - 1n }, ['caution badDeadline']],
  ['Swap 100 USDC in the Safe', { ...swap, safe, to: safe }, ['caution unseenSafe']],
  ['Swap 100 USDC in the Safe', { ...swap, safe }, ['caution unseenSafe', 'serious outputToSomeoneElse']],
  ['Tidy up', { kind: 'delegatecall', safe, target: stranger }, ['serious handsOverControl', 'caution unseenSafe']],
  ['Tidy up', { kind: 'control', safe, change: 'Add as an owner', party: stranger }, ['serious handsOverControl', 'caution unseenSafe']],
])('"%s" (case %#)', (label, intent, expected) => expect(found(intent, label)).toEqual(expected))
