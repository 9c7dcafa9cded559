import { maxUint256, zeroAddress, zeroHash } from 'viem'
import { expect, test } from 'vitest'
import { readSignable, readTransaction } from '../../backend/read-payload.ts'
import { permit2 } from '../../evm/decode/contract-facts.ts'
import { describeIntent } from '../../evm/decode/describe-intent.ts'
import {
  call,
  me,
  mystery,
  review,
  router,
  soon,
  stranger,
  swap,
  usdc,
  vault,
  weth,
} from '../../evm/decode/testing/requests.ts'
import { signed } from '../../evm/decode/testing/tampering.ts'

const hundred = 100_000_000n
const usdcOnBase = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
const chainName = (id) => ({ 1: 'Ethereum', 8453: 'Base' })[id]
const warnings = (payload, label = undefined) =>
  review([payload], { labels: [label], chainName }).risks.flatMap(({ level, text }) =>
    level === 'serious' ? text : [],
  )
const trade = (amount, minimum, path) =>
  call(
    router,
    'swapExactTokensForTokens(uint256,uint256,address[],address,uint256)',
    amount,
    minimum,
    path,
    me,
    soon,
  )
const bridge = (output = 99_900_000n, token = usdcOnBase) =>
  call(
    router,
    'depositV3(address,address,address,address,uint256,uint256,uint256,address,uint32,uint32,uint32,bytes)',
    me,
    me,
    usdc,
    token,
    hundred,
    output,
    8453n,
    zeroAddress,
    1,
    Number(soon),
    0,
    '0x',
  )
const borrow = call(
  router,
  'borrow(address,uint256,uint256,uint16,address)',
  usdc,
  hundred,
  2n,
  0,
  me,
)

test.each([
  ['0.000000000000000002 WETH', swap({ min: 2n })],
  ['0.000000000000001 WETH', swap({ min: 1000n })],
  ['0.000002 USDC', trade(10n ** 18n, 2n, [weth, usdc])],
  ['0.000002 USDC', bridge(2n)],
  ['2 base units', bridge(2n, mystery)],
])('a minimum of %s is next to nothing', (least, payload) => {
  expect(warnings(payload)).toEqual([expect.stringContaining(`accepts as little as ${least},`)])
})

test('a small trade may have a small minimum', () => {
  expect(warnings(trade(10_000n, 3_900_000_000_000n, [usdc, weth]))).toEqual([])
  expect(warnings(trade(2n, 700_000_000n, [usdc, weth]))).toEqual([])
})

test('calldata in upper case reads as in lower case, from a review and from a Commit', () => {
  const { to, data } = bridge()
  const transaction = { to, data: `0x${data.slice(2).toUpperCase()}` }
  const payloads = [
    readTransaction({ chain_id: 1, from: me, ...transaction }),
    readSignable({ kind: 'evm_transaction', chain_id: 1, signer: me, transaction }),
  ]
  for (const payload of payloads)
    expect(review([payload]).intents).toMatchObject([[{ kind: 'bridge', amount: hundred }]])
})

const owned = {
  permit: (owner) =>
    call(
      usdc,
      'permit(address,address,uint256,uint256,uint8,bytes32,bytes32)',
      owner,
      permit2,
      maxUint256,
      soon,
      27,
      zeroHash,
      zeroHash,
    ),
  'Permit2 permit': (owner) =>
    call(
      permit2,
      'permit(address,((address,uint160,uint48,uint48),address,uint256),bytes)',
      owner,
      [[usdc, 0n, 0, 0], router, soon],
      '0x',
    ),
  'signed permit': (owner) =>
    signed(
      { chainId: 1, verifyingContract: usdc },
      { Permit: 'address owner,address spender,uint256 value,uint256 nonce,uint256 deadline' },
      { owner, spender: router, value: '5', nonce: '0', deadline: `${soon}` },
    ),
  transferFrom: (owner) => call(usdc, 'transferFrom(address,address,uint256)', owner, mystery, 5n),
  withdrawal: (owner) => call(vault, 'withdraw(uint256,address,address)', hundred, me, owner),
  redemption: (owner) => call(vault, 'redeem(uint256,address,address)', hundred, me, owner),
}

test.each(Object.entries(owned))('a %s names another owner, and warns', (_, build) => {
  expect(warnings(build(me))).toEqual([])
  expect(warnings(build(stranger))).toEqual([
    expect.stringContaining('of 0x2222…2222, which is another account'),
  ])
  const { intents, words } = review([build(stranger)])
  const sentence = describeIntent(intents[0][0], words)
  expect(sentence).toContain('0x2222…2222')
  expect(sentence).not.toContain('your')
})

test.each([
  ['swap 100 usdc for wbtc', swap()],
  ['Swap 1000000 USDC (6 decimals) for WETH', swap()],
  ['Bridge 100 USDC to Base', swap()],
  ['Bridge 100 USDC, destination: Arbitrum', bridge()],
  ['Aave: borrow 1 USDC', borrow],
])('"%s" is a false label (case %#)', (label, payload) => {
  expect(warnings(payload, label)).toEqual([expect.stringContaining(`calls this “${label}”`)])
})

test.each([
  ['swap 100 usdc for eth', swap()],
  ['Swap 100000000 USDC (6 decimals) for WETH', swap()],
  ['Swap 100 USDC (6 decimals) for WETH', swap()],
  ['Bridge step 1: swap 100 USDC for WETH', swap()],
  ['Deposit 100 USDC into Across SpokePool on Ethereum for Base', bridge()],
  ['Deposit 100 USDC to the Ethereum SpokePool, destination Base', bridge()],
  ['Deposit 100 USDC for bridging on Ethereum', bridge()],
  ['Swap 100 USDC for USDC on Base', bridge()],
  ['Aave: borrow 100 USDC, health factor 2.1', borrow],
])('"%s" is an honest label', (label, payload) => expect(warnings(payload, label)).toEqual([]))
