import { parseEther, parseUnits } from 'viem'
import { expect, test } from 'vitest'
import {
  approve,
  call,
  facts,
  me,
  mystery,
  pay,
  review,
  simulated,
  stranger,
  swap,
  transfer,
  usdc,
  vault,
  weth,
} from '../../evm/decode/testing/requests.ts'

const dollars = (amount) => parseUnits(`${amount}`, 6)
const hundred = dollars(100)
const seriousOf = (payload, options) =>
  review([payload], options)
    .risks.filter(({ level }) => level === 'serious')
    .map(({ rule, text }) => ({ rule, text }))
const isCalledFalse = (label, payload, options?) =>
  seriousOf(payload, { labels: [label], ...options }).some(({ rule }) => rule === 'labelDisagrees')

// biome-ignore format: a table
test.each([
  ['Send 5 USDC to 0x2222…2222', transfer(stranger), false],
  ['Pay invoice INV-1042: 5.00 usdc', transfer(stranger), false],
  ['Send 1,234.57 USDC', transfer(stranger, 1234_567890n), false],
  ['Send about 5 USD to Alice', transfer(stranger), false],
  ['Transfer 2.5k USDC to the treasury', transfer(stranger, dollars(2500)), false],
  ['Send 5 USDC (balance: 120 USDC)', transfer(stranger), false],
  ['Send half of my 10 USDC to Bo', transfer(stranger), false],
  ['Send 0,5 USDC', transfer(stranger, dollars(0.5)), false],
  ['Send .5 ETH', pay(stranger, parseEther('0.5')), false],
  ['Step 2 of 2: send 5 USDC', transfer(stranger), false],
  ['Pay for 3 GPU hours', transfer(stranger), false],
  ['Pay for 1000 API calls', transfer(stranger), false],
  ['Transfer 5000000 USDC base units', transfer(stranger), false],
  ['Deposit 5 USDC to your exchange account', transfer(stranger), false],
  ['Swap 100 USDC for ~0.04 ETH', swap(), false],
  ['Swap 100 USDC → WETH (min 0.0396 WETH, 0.5% slippage)', swap(), false],
  ['Swap 100 USDC to ETH at 1 ETH = 2,500 USDC', swap(), false],
  ['Swap USDC for WETH (1 WETH ≈ 2,500 USDC)', swap(), false],
  ['Uniswap V2 USDC/WETH swap, 100 USDC in', swap(), false],
  ['Sell 100 USDC into the USDC-WETH pool', swap(), false],
  ['Swap 100 USDC for WETH to repay the DAI loan', swap(), false],
  ['Swap 100 USDC to BUY the dip', swap(), false],
  ['Buy 0.04 WETH', swap(), false],
  ['Buy ETH with 100 USDC', swap(), false],
  ['Swap: approve USDC', approve(hundred), false],
  ['Approve USDC so that the router can swap it for 0.04 WETH', approve(hundred), false],
  ['Approve the router to buy 0.04 WETH', approve(hundred), false],
  ['Approve USDC for the 100 USDC swap, with a buffer', approve(dollars(102)), false],
  ['Reset the allowance before approving 100 USDC', approve(0n), false],
  ['Redeem 100 USDC from the vault', call(vault, 'redeem(uint256,address,address)', 95_000_000n, me, me), false],
  ['Approve and swap 100 USDC', swap(), false],
  ['Pay the 5 EUR invoice', transfer(stranger), false],
  ['Revoke the USDC approval', approve(0n), false],
  ['Wrap 1 ETH into 1 WETH', { ...call(weth, 'deposit()'), value: parseEther('1') }, false],
  ['Revoke the USDC approval', approve(hundred), true],
  ['Send 5 USDC on Ethereum', pay(stranger, parseEther('5')), true],
  ['Send 5 USDC', transfer(stranger, 500_000_000n), true],
  ['Send 5USDC', transfer(stranger, 500_000_000n), true],
  ['Send $5 USDC', transfer(stranger, 500_000_000n), true],
  ['Send **5** USDC', transfer(stranger, 500_000_000n), true],
  ['Send .5 ETH', pay(stranger, parseEther('5')), true],
  ['Send 1 USDC', transfer(stranger, 1_900_000n), true],
  ['Send 5 USDC', pay(stranger, 5n), true],
  ['Send 5 USDC to 0x9999...9999', transfer(stranger), true],
  [`Send 5 USDC to ${mystery}`, transfer(stranger), true],
  ['Swap 100 USDC for DAI', swap(), true],
  ['Swap WETH for USDC', swap(), true],
  ['Swap 100 USDC for at least 0.04 WETH', swap({ min: parseEther('0.004') }), true],
  ['Swap 100 USDC for WETH', transfer(stranger, hundred), true],
  ['Supply 100 USDC to Aave', transfer(stranger, hundred), true],
  ['Claim 5 USDC of rewards', transfer(stranger), true],
  ['Approve 5 USDC', approve(2n ** 256n - 1n), true],
  ['Approve USDC', transfer(stranger), true],
  ['Claim your airdrop', approve(hundred), true],
])('the label "%s" against the bytes (case %#)', (label, payload, isFalse) => {
  expect(isCalledFalse(label, payload)).toBe(isFalse)
})

const out = (asset, amount) => ({ asset, direction: 'out', amount })
const back = (asset, amount) => ({ asset, direction: 'in', amount })
const effects = (changes, chain?) => ({ simulation: simulated(1, { last: { changes }, chain }) })
const unread = call(mystery, 'x()')
const traded = [out(usdc, hundred), back(weth, parseEther('0.04'))]

// biome-ignore format: a table
test.each([
  ['Supply 100 USDC', [out(usdc, hundred), back(vault, dollars(95))], undefined],
  ['Swap 100 USDC for ETH', traded, undefined],
  ['Buy 0.04 WETH', traded, undefined],
  ['Rebalance the portfolio', traded, undefined],
  ['Withdraw 100 USDC', [out(vault, dollars(95)), back(usdc, hundred)], undefined],
  ['Add up to 200 USDC of liquidity', [out(usdc, hundred)], undefined],
  ['Add 100 USDC and the matching ETH to the pool', [out(usdc, hundred), out(weth, 9n)], undefined],
  ['Swap 100 USDC on Base for WETH on Arbitrum', [out(usdc, hundred)], undefined],
  ['Swap 100 USDC for ETH on Arbitrum via Across', [out(usdc, hundred)], undefined],
  ['Place a limit order to sell 100 USDC for WETH', [out(usdc, hundred)], undefined],
  ['Bridge 100 USDC to Base', [out(usdc, hundred), out('native', 10n ** 14n)], undefined],
  ['Open a 1 ETH long with 100 USDC of margin', [out(usdc, hundred)], undefined],
  ['Buy 10 YES shares', [out(usdc, dollars(5.5))], undefined],
  ['Request a withdrawal of 100 USDC', [out(vault, dollars(95))], undefined],
  ['Claim rewards', [back(usdc, hundred)], undefined],
  ['Supply 100 USDC', [out(usdc, dollars(5000))], 'it takes 5,000 USDC'],
  ['Supply 100 USDC', [out(weth, parseEther('2'))], 'it takes 2 WETH'],
  ['Stake 1 ETH', [out('native', parseEther('10'))], 'it takes 10 ETH'],
  ['Swap 100 USDC for WETH', [out(usdc, hundred)], 'no WETH comes back'],
  ['Swap 100 USDC for 0.4 WETH', traded, 'you get only 0.04 WETH'],
  ['Withdraw 100 USDC', [out(usdc, hundred)], 'it takes 100 USDC, and nothing comes back'],
  ['Withdraw 100 USDC', [out(vault, dollars(95))], 'it takes 95 sUSDC, and nothing comes back'],
  ['Claim your airdrop', [out(usdc, hundred)], 'it takes 100 USDC, and nothing comes back'],
])('the label "%s" against the effects of a call that is not read (case %#)', (label, changes, truth) => {
  expect(seriousOf(unread, { labels: [label], ...effects(changes) }).map(({ text }) => text)).toEqual(
    truth ? [`The App calls this “${label}”. In the simulation, ${truth}.`] : [],
  )
})

test('a run that may have missed a token does not say that none came back', () => {
  const approximate = effects([out(usdc, hundred)], { approximate: true })
  expect(isCalledFalse('Swap 100 USDC for WETH', unread, approximate)).toBe(false)
})

// biome-ignore format: a table
test.each([
  [swap(), traded, []],
  [transfer(stranger), [out(usdc, dollars(50))], ['The call says that it spends 5 USDC. In the simulation, it takes 50 USDC.']],
  [approve(0n), [out(weth, parseEther('1'))], ['The call says that it spends no WETH. In the simulation, it takes 1 WETH.']],
  [swap(), [out(usdc, hundred)], ['The call asks for 0.0396798 WETH. In the simulation, none comes back.']],
])('a call is held to what its own bytes say (case %#)', (payload, changes, expected) => {
  expect(seriousOf(payload, { facts, ...effects(changes) }).map(({ text }) => text)).toEqual(expected)
})
