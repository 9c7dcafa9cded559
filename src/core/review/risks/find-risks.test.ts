import fc from 'fast-check'
import { maxUint256, parseEther, stringToHex, zeroAddress } from 'viem'
import { expect, test } from 'vitest'
import { multicall3, permit2 } from '../../evm/decode/contract-facts.ts'
import {
  approve,
  call,
  facts,
  me,
  mystery,
  nft,
  pay,
  review,
  router,
  simulated,
  soon,
  stranger,
  swap,
  transfer,
  usdc,
  vault,
  weth,
} from '../../evm/decode/testing/requests.ts'
import { signed } from '../../evm/decode/testing/tampering.ts'
import { readTypedData } from '../../evm/messages/typed-data.ts'

const found = (payloads, options?) =>
  review(payloads, { simulation: simulated(payloads.length), ...options }).risks.map(
    ({ level, rule }) => `${level} ${rule}`,
  )

const hundred = 100_000_000n
const swapChanges = [
  { asset: usdc, direction: 'out', amount: hundred },
  { asset: weth, direction: 'in', amount: parseEther('0.04') },
]
const backendForecast = {
  covers: 'batch',
  status: 'passed',
  balanceChanges: swapChanges,
  approvals: [{ asset: usdc, spender: router, amount: hundred }],
  fees: [],
  warnings: [],
  guards: [],
}
const swapped = (changes) => ({ backendForecast, simulation: simulated(2, { last: { changes } }) })
const viaPermit2 = (amount) =>
  call(permit2, 'approve(address,address,uint160,uint48)', usdc, router, amount, Number(soon))
const removeLiquidity = (min) =>
  call(
    router,
    'removeLiquidity(address,address,uint256,uint256,uint256,address,uint256)',
    usdc,
    weth,
    9n,
    min,
    min,
    me,
    soon,
  )
const unavailable = { verdict: 'unavailable', steps: [], funds: undefined }
const vote = (Vote, choice) => signed({ name: 'Poll' }, { Vote }, { choice })
const personal = (bytes) => ({ kind: 'personal', chainId: 1, from: me, bytes })

test('the ordinary swap shows no risk, even after the price has drifted', () => {
  const labels = ['Approve 100 USDC for the Uniswap router', 'Swap 100 USDC for WETH']
  const drifted = swapChanges.with(1, { ...swapChanges[1], amount: parseEther('0.0398') })
  expect(found([approve(hundred), swap()], { labels, ...swapped(drifted) })).toEqual([])
})

// biome-ignore format: a table
test.each([
  ['an unlimited approval', [approve(maxUint256), swap()], {}, ['serious unlimitedApproval']],
  ['an operator', [call(nft, 'setApprovalForAll(address,bool)', router, true)], {}, ['serious unlimitedApproval']],
  ['an approval hidden in an unreadable call', [call(mystery, 'x()')], { simulation: simulated(1, { last: { grants: [{ token: usdc, spender: router, kind: 'allowance', amount: maxUint256 }] } }) }, ['serious unlimitedApproval', 'caution unreadable']],
  ['an unlimited approval for Permit2', [approve(maxUint256, permit2)], {}, ['caution unlimitedApproval']],
  ['an unlimited approval through Permit2', [viaPermit2(2n ** 160n - 1n)], {}, ['serious unlimitedApproval']],
  ['an exact approval on its own', [approve(hundred)], {}, []],
  ['one for a contract that we do not know', [approve(hundred, mystery)], {}, ['caution excessiveApproval']],
  ['an approval slipped in beside a payment', [approve(hundred), transfer(stranger)], {}, ['serious excessiveApproval']],
  ["a multicall's own deadline", [call(router, 'multicall(uint256,bytes[])', soon - 2000n, [swap().data])], {}, ['serious badDeadline']],
  ['a revocation', [approve(0n, stranger)], {}, []],
  ['an approval well above the spend', [approve(2n * hundred), swap()], {}, ['serious excessiveApproval']],
  ['an approval with room for slippage', [approve(105_000_000n), swap()], {}, []],
  ['an approval before an unreadable call', [approve(hundred), call(router, 'x()')], {}, ['unchecked excessiveApproval', 'caution unreadable']],
  ['a spender with no code', [approve(maxUint256, stranger)], {}, ['serious unlimitedApproval', 'serious spenderWithoutCode']],
  ['a spender that only borrows code', [approve(hundred), swap()], { facts: { ...facts, [router]: { code: 'delegated' } } }, ['serious spenderWithoutCode', 'caution unknownMiddleman']],
  ["the token's own contract", [transfer(usdc)], {}, ['serious sentToOwnContract']],
  ['the zero address', [pay(zeroAddress, 1n)], {}, ['serious burnedOnArrival']],
  ['the dead address', [transfer('0x000000000000000000000000000000000000dEaD')], {}, ['serious burnedOnArrival']],
  ['calldata for an account', [transfer(stranger)], { facts: { ...facts, [usdc]: { code: 'none' } } }, ['serious dataWithoutCode']],
  ['a diverted swap', [swap({ to: stranger })], {}, ['serious outputToSomeoneElse']],
  ['a diverted deposit', [call(vault, 'deposit(uint256,address)', 1n, stranger)], {}, ['serious outputToSomeoneElse']],
  ['no minimum', [swap({ min: 0n })], {}, ['serious atWorst']],
  ['a withdrawal from a pool with no minimum', [removeLiquidity(0n)], {}, ['serious atWorst']],
  ['a withdrawal from a pool with minimums', [removeLiquidity(10n ** 16n)], {}, []],
  ['another signer', [swap()], { wallet: { address: stranger, chainId: 1 } }, ['serious otherSignerOrChain']],
  ['another chain', [swap()], { wallet: { address: me, chainId: 10 } }, ['caution otherSignerOrChain']],
  ['a passed deadline', [swap({ deadline: soon - 2000n })], {}, ['serious badDeadline']],
  ['an endless permit', [call(permit2, 'approve(address,address,uint160,uint48)', usdc, router, hundred, 2 ** 48 - 1), swap()], {}, ['serious badDeadline']],
  ['a Permit2 approval well above the spend', [viaPermit2(9n * hundred), call(router, 'x()')], { simulation: simulated(2, { last: { changes: swapChanges } }) }, ['serious excessiveApproval', 'caution unreadable']],
  ['an exact approval through Permit2', [approve(hundred, permit2), viaPermit2(hundred), call(router, 'x()')], { simulation: simulated(3, { last: { changes: swapChanges } }) }, ['caution unreadable']],
  ['an approval for Multicall3', [approve(maxUint256, multicall3)], { facts: { ...facts, [multicall3]: { code: 'contract' } } }, ['serious unlimitedApproval', 'serious spenderWithoutCode']],
  ['no maximum', [call(router, 'swapTokensForExactTokens(uint256,uint256,address[],address,uint256)', 5n, maxUint256, [usdc, weth], me, soon)], {}, ['serious atWorst']],
  ['a router that we do not know', [{ ...swap(), to: mystery }], {}, ['caution unknownMiddleman']],
  ['a label for a token without decimals', [{ ...transfer(stranger), to: mystery }], { labels: ['Send 5 USDC'] }, ['unchecked labelDisagrees']],
  ['a label for a bridged token', [transfer(stranger)], { labels: ['Send 5 USDT'], facts: { ...facts, [usdc]: { ...facts[usdc], symbol: 'USD₮0' } } }, []],
  ['no money for gas', [pay(stranger, parseEther('1'))], {}, ['serious tooLittleBalance']],
  ['a backend that overstates what comes back', [approve(hundred), swap()], swapped(swapChanges.slice(0, 1)), ['serious effectsDisagree', 'serious backendDisagrees']],
  ['a backend that leaves out a payment', [approve(hundred), swap()], swapped([...swapChanges, { asset: 'native', direction: 'out', amount: 1n }]), ['serious backendDisagrees']],
  ['a backend that understates an approval', [approve(120_000_000n), swap()], swapped(swapChanges), ['serious backendDisagrees']],
  ['a false pass', [swap()], { simulation: simulated(1, { chain: { verdict: 'reverted' } }) }, ['serious backendDisagrees']],
  ["the backend's word alone", [swap()], { simulation: simulated(1, { chain: unavailable }) }, ['unchecked tooLittleBalance', 'caution unconfirmed']],
  ['no confirmed pass', [swap()], { simulation: simulated(1, { chain: unavailable, backend: unavailable }) }, ['unchecked tooLittleBalance', 'serious unconfirmed']],
  ['a chain that could not be read', [approve(hundred), swap()], { facts: {}, wallet: undefined }, ['unchecked spenderWithoutCode', 'unchecked dataWithoutCode', 'unchecked dataWithoutCode', 'unchecked otherSignerOrChain']],
  ['a second try of an unknown send', [swap()], { unresolved: [swap({ min: 5n })] }, ['serious mayPayTwice']],
  ['a readable message', [personal(stringToHex('Hello'))], { simulation: undefined }, []],
  ['unknown typed data', [vote('uint256 choice', 1)], { simulation: undefined }, ['caution unreadable']],
  ['unknown typed data that names a token', [vote('address choice', usdc)], { simulation: undefined }, ['serious unreadable']],
  ['unknown typed data that names a person', [vote('address choice', stranger)], { simulation: undefined }, ['caution unreadable']],
  ['typed data that is a bare hash', [vote('bytes32 choice', `0x${'fe'.repeat(32)}`)], { simulation: undefined }, ['serious unreadable']],
  ['a bare hash to sign', [personal(`0x${'fe'.repeat(32)}`)], { simulation: undefined }, ['serious unreadable']],
])('%s', (_, payloads, options, expected) => expect(found(payloads, options)).toEqual(expected))

test('a risk is a sentence for a newcomer', () => {
  expect(review([swap({ to: stranger })]).risks[0].text).toBe(
    'You pay, but the WETH goes to 0x2222…2222, not to you.',
  )
})

test('the chain is asked about the addresses in unknown typed data', () => {
  expect(review([vote('address choice', usdc)]).addresses).toEqual([usdc])
})

test('a field that the types leave out is said not to be signed', () => {
  const types = { Vote: [{ name: 'choice', type: 'uint256' }] }
  const read = readTypedData({ types, primaryType: 'Vote', message: { choice: 1, limit: 5 } })
  const { risks } = review([{ kind: 'typed-data', chainId: 1, from: me, ...read }])
  expect(risks.map(({ text }) => text)).toContain(
    'The field limit came with this message but is not signed, so it binds nobody.',
  )
})

test('a rule that loses its evidence says so, and never falls silent', () => {
  const payloads = [approve(hundred), swap({ min: 5n }), pay(stranger, 1n), call(stranger, 'x()')]
  const toPerson = call(usdc, 'approve(address,uint256)', stranger, hundred)
  const poor = { chain: { funds: { balance: 0n, gasCost: 1n } } }
  const property = fc.property(
    fc.subarray([toPerson, ...payloads], { minLength: 1 }),
    fc.subarray(Object.keys(facts)),
    fc.subarray(['wallet', 'funds']),
    (batch, kept, lost) => {
      const known = { ...facts, [stranger]: { code: 'none' } }
      const wallet = { address: stranger, chainId: 1 }
      const labels = batch.map(() => 'Send 7 USDC')
      const whole = { labels, wallet, facts: known, simulation: simulated(batch.length, poor) }
      const left = found(batch, {
        ...whole,
        facts: Object.fromEntries(kept.map((address) => [address, known[address]])),
        ...(lost.includes('wallet') && { wallet: undefined }),
        ...(lost.includes('funds') && {
          simulation: simulated(batch.length, { chain: { funds: undefined } }),
        }),
      })
      for (const risk of found(batch, whole).filter((one) => one.startsWith('serious')))
        if (!left.includes(risk)) expect(left).toContain(risk.replace('serious', 'unchecked'))
    },
  )
  fc.assert(property, { seed: 18 })
})
