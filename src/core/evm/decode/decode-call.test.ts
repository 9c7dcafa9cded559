import fc from 'fast-check'
import { maxUint256, parseEther, toHex } from 'viem'
import { expect, test } from 'vitest'
import { permit2 } from './contract-facts.ts'
import { describeIntent, detailsOf } from './describe-intent.ts'
import { headlineOf } from './headline.ts'
import { parsePastedAbi } from './parse-pasted-abi.ts'
import {
  approve,
  call,
  encode,
  facts,
  me,
  mystery,
  nft,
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
} from './testing/requests.ts'

function sentences(payload, options?) {
  const { intents, words } = review([payload], options)
  return intents[0].map((intent) => describeIntent(intent, words)).join(' | ')
}

const oneEther = { value: parseEther('1') }
const them = '0x2222…2222'

// biome-ignore format: a table
test.each([
  [pay(stranger, 1000000000000000001n), `Send 1.000000000000000001 ETH to ${them}`],
  [transfer(stranger, 1234_500000n), `Send 1,234.5 USDC to ${them}`],
  [approve(100_000_000n), 'Allow Uniswap V2 Router to spend 100 USDC'],
  [approve(maxUint256), 'Allow Uniswap V2 Router to spend all your USDC'],
  [approve(0n), 'Stop Uniswap V2 Router from spending your USDC'],
  [call(usdc, 'increaseAllowance(address,uint256)', vault, 1n), 'Allow the sUSDC vault to spend a further 0.000001 USDC'],
  [call(usdc, 'transferFrom(address,address,uint256)', stranger, me, 7n), `Send 0.000007 USDC from ${them} to your account`],
  [call(nft, 'transferFrom(address,address,uint256)', me, stranger, 7n), `Send #7 of APES to ${them}`],
  [call(nft, 'approve(address,uint256)', stranger, 7n), `Allow ${them} to take #7 of APES`],
  [call(nft, 'setApprovalForAll(address,bool)', stranger, true), `Allow ${them} to take every item of APES that you own`],
  [call(nft, 'safeTransferFrom(address,address,uint256,uint256,bytes)', me, stranger, 7n, 3n, '0x'), `Send 3 × #7 of APES to ${them}`],
  [call(nft, 'safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)', me, stranger, [1n, 2n], [5n, 6n], '0x'), `Send 5 × #1, 6 × #2 of APES to ${them}`],
  [{ ...call(weth, 'deposit()'), ...oneEther }, 'Wrap 1 ETH into WETH'],
  [call(weth, 'withdraw(uint256)', parseEther('2')), 'Unwrap 2 WETH'],
  [{ ...call(mystery, 'deposit()'), ...oneEther }, 'Call deposit on 0x8888…8888, sending 1 ETH'],
  [call(vault, 'deposit(uint256,address)', 500_000_000n, me), 'Deposit 500 USDC into the sUSDC vault'],
  [call(vault, 'redeem(uint256,address,address)', 1_000_000n, stranger, me), `Redeem 1 sUSDC of vault shares, paid to ${them}`],
  [call(permit2, 'approve(address,address,uint160,uint48)', usdc, router, 2n ** 160n - 1n, 2 ** 48 - 1), 'Allow Uniswap V2 Router to spend all your USDC, forever'],
  [swap(), 'Swap 100 USDC for at least 0.0396798 WETH'],
  [{ ...call(router, 'swapExactETHForTokens(uint256,address[],address,uint256)', 0n, [weth, usdc], me, soon), ...oneEther }, 'Swap 1 ETH for any amount of USDC'],
  [{ ...call(router, 'swapETHForExactTokens(uint256,address[],address,uint256)', 5_000_000n, [weth, usdc], me, soon), ...oneEther }, 'Swap up to 1 ETH for 5 USDC'],
  [call(router, 'swapTokensForExactETH(uint256,uint256,address[],address,uint256)', parseEther('1'), 9_000_000n, [usdc, weth], me, soon), 'Swap up to 9 USDC for 1 ETH'],
  [{ ...call(router, 'addLiquidityETH(address,uint256,uint256,uint256,address,uint256)', usdc, 5_000_000n, 0n, 0n, me, soon), ...oneEther }, 'Add up to 5 USDC and 1 ETH to a pool'],
  [{ ...transfer(stranger), ...oneEther }, `Send 5 USDC to ${them} | Send 1 ETH to the USDC contract`],
  [call(mystery, 'transfer(address,uint256)', stranger, 5000n), `Send 5,000 base units of token 0x8888…8888 to ${them}`],
  [{ ...swap(), to: mystery }, 'Swap 100 USDC for at least 0.0396798 WETH through 0x8888…8888'],
  [call(mystery, 'aggregate((address,bytes)[])', [[usdc, approve(0n).data]]), 'Have 0x8888…8888 stop Uniswap V2 Router from spending its USDC'],
  [{ ...call(router, 'multicall(bytes[])', [encode('swapExactETHForTokens(uint256,address[],address,uint256)', 5_000_000n, [weth, usdc], me, soon)]), ...oneEther }, 'Swap 1 ETH for at least 5 USDC'],
  [call(mystery, 'stake(uint256)', 1n), 'Make a call to 0x8888…8888 that cannot be decoded'],
])('reads %# as "%2$s"', (payload, sentence) => expect(sentences(payload)).toBe(sentence))

test('looks inside multicalls, nested ones too', () => {
  const inner = encode('multicall(bytes[])', [approve(1_000_000n).data, '0xdeadbeef'])
  const bundle = call(mystery, 'aggregate3((address,bool,bytes)[])', [[usdc, false, inner]])
  expect(sentences(bundle)).toBe(
    'Have 0x8888…8888 allow Uniswap V2 Router to spend 1 USDC | Have 0x8888…8888 make a call to the USDC contract that cannot be decoded',
  )
})

test("uses the trace's signature only if it encodes back to the same bytes", () => {
  const stake = call(mystery, 'stake(uint256)', 1n)
  expect(sentences(stake, { signature: 'stake(uint256)' })).toBe('Call stake on 0x8888…8888')
  expect(sentences(stake, { signature: 'claim(uint256)' })).toContain('cannot be decoded')
  expect(sentences(stake, { signature: 'not a signature' })).toContain('cannot be decoded')
  expect(
    sentences({ ...stake, data: `${stake.data}ff` }, { signature: 'stake(uint256)' }),
  ).toContain('cannot be decoded')
})

test('does not read past bytes hidden in the padding of an address', () => {
  const { data, ...rest } = transfer(stranger)
  expect(sentences({ ...rest, data: `${data.slice(0, 10)}ff${data.slice(12)}` })).toContain(
    'cannot be decoded',
  )
})

const stakeAbi = [
  { type: 'event', name: 'Staked', inputs: [] },
  { type: 'function', name: 'stake', inputs: [{ name: 'amount', type: 'uint256' }] },
]

test.each([
  JSON.stringify(stakeAbi),
  `\uFEFF ${JSON.stringify({ abi: stakeAbi }, null, 2).replaceAll('\n', '\r\n')}`,
  JSON.stringify({ status: '1', result: JSON.stringify(stakeAbi) }),
  '["function stake(uint256 amount)"]',
  'function stake(uint256 amount) external;\r\n\r\nexit()',
  `The ABI:\r\n\`\`\`json\r\n${JSON.stringify(stakeAbi)}\r\n\`\`\`\r\nThat is all.`,
  `// From https://example.com\n/* Staking */ ${JSON.stringify(stakeAbi)} // v2`,
  '```solidity\n/// @notice Stakes\nfunction stake(uint256 amount) external; // payable soon\n```',
  '# Staking\nstake(uint256 amount)',
])('decodes with an ABI pasted as %j', (text) => {
  const { intents, words } = review([call(mystery, 'stake(uint256)', maxUint256)], {
    abis: { [mystery]: parsePastedAbi(text) },
  })
  expect(detailsOf(intents[0][0], words, mystery)).toEqual([
    { name: 'amount (uint256)', text: `${maxUint256}` },
  ])
})

test.each([
  ['[{', 'That is not valid JSON.'],
  ['[]', 'That ABI has no functions.'],
  ['hello there', 'One of those signatures cannot be read.'],
  [' '.repeat(1_000_001), 'That ABI is longer than 1 MB.'],
])('refuses a bad ABI, case %#', (text, message) =>
  expect(() => parsePastedAbi(text)).toThrow(message),
)

const swapped = 'Swap 100 USDC for at least 0.0396798 WETH'

test.for([
  [swapped, approve(100_000_000n), swap()],
  [swapped, approve(0n), approve(100_000_000n), swap()],
  [`${swapped}, with an approval of 1 USDC`, approve(1_000_000n, stranger), swap()],
  [`${swapped}, with an approval of 9,000 USDC`, approve(9_000_000_000n), swap()],
  [`${swapped}, with an unlimited approval of USDC`, approve(maxUint256), swap()],
  [`${swapped}, with 2 approvals`, approve(1n, stranger), { ...approve(1n), to: weth }, swap()],
  [`${swapped}, and 1 more action`, approve(0n, stranger), swap()],
  [
    'Send 1,010,000 USDC to 0x2222…2222, with an approval of 100 USDC',
    approve(100_000_000n),
    transfer(stranger, 1_010_000_000_000n),
  ],
  [
    'Allow 0x2222…2222 to spend 1 USDC, and 1 more action',
    approve(0n),
    approve(1_000_000n, stranger),
  ],
])('a headline names the action, and what is no part of it: %s', ([headline, ...payloads]) => {
  const { intents, words } = review(payloads)
  expect(headlineOf(intents.flat(), words)).toBe(headline)
})

test("a multicall's own deadline is checked, where the call inside has a later one", () => {
  const rulesAt = (deadline) =>
    review([call(router, 'multicall(uint256,bytes[])', deadline, [swap().data])])
      .risks.filter(({ level }) => level === 'serious')
      .map(({ rule }) => rule)
  expect(rulesAt(soon - 60n)).toEqual([])
  expect(rulesAt(soon - 3600n)).toEqual(['badDeadline'])
})

test('damaged calldata never throws, and never hides the value that goes with it', () => {
  const samples = [swap(), approve(1n), call(mystery, 'multicall(bytes[])', [swap().data])]
  const edits = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 0, max: 255 })), { maxLength: 3 })
  fc.assert(
    fc.property(
      fc.constantFrom(...samples),
      edits,
      fc.nat(40),
      fc.boolean(),
      (sample, changes, cut, isRead) => {
        const bytes = Buffer.from(sample.data.slice(2), 'hex')
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte
        const data = toHex(bytes.subarray(0, bytes.length - (cut > 30 ? cut : 0)))
        expect(
          sentences({ ...sample, data, value: parseEther('3') }, { facts: isRead ? facts : {} }),
        ).toContain('3 ETH')
      },
    ),
    { seed: 7, numRuns: 500 },
  )
})

test.each([
  [2000, 60_000],
  [500, 16_000],
])(
  'a multicall whose %i offsets all point at one blob is shown raw at once',
  (count, bytes) => {
    const word = (value) => toHex(value, { size: 32 }).slice(2)
    const data = `0xac9650d8${word(32)}${word(count)}${word(count * 32).repeat(count)}${word(bytes)}${'ab'.repeat(bytes)}`
    expect(sentences({ ...pay(mystery, 0n), data })).toContain('cannot be decoded')
  },
  2000,
)
