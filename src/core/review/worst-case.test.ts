import { encodeAbiParameters, encodePacked, parseAbiParameters, parseEther, toHex } from 'viem'
import { expect, test } from 'vitest'
import {
  approve,
  call,
  facts as common,
  encode,
  me,
  mystery,
  nft,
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
} from '../evm/decode/testing/requests.ts'
import { signed } from '../evm/decode/testing/tampering.ts'
import { allClearOf } from './all-clear.ts'
import { worstBeside, worstSentences } from './worst-words.ts'

const wrapped = '0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2'
const universal = '0x66a9893cC07D91D95644AEDD05D03f95e1dBA8Af'
const router02 = '0x68b3465833fb72A70ecDF485E0e4C7bD8665Fc45'
const facts = {
  ...common,
  [wrapped]: common[weth],
  [universal]: { code: 'contract' },
  [router02]: { code: 'contract' },
}
const [hundred, ether] = [100_000_000n, parseEther('1')]
const toRouter = toHex(2, { size: 20 })

/** `moves` are the last step's simulated changes, by asset. */
function read(payloads, moves = undefined) {
  const changes = Object.entries<bigint>(moves ?? {}).map(([asset, amount]) =>
    amount > 0n ? { asset, direction: 'in', amount } : { asset, direction: 'out', amount: -amount },
  )
  const chain = { funds: { balance: 10n * ether, gasCost: 1n } }
  const simulation = moves && simulated(payloads.length, { last: { changes }, chain })
  const { worst, words, risks } = review(payloads, { facts, simulation })
  return [...worstSentences(worst, words), ...risks.map(({ level, text }) => `${level}: ${text}`)]
}

const sold = { [usdc]: -hundred, [weth]: 4n * ether }

test('a minimum far below the simulation says how much can be lost', () => {
  expect(read([swap({ min: parseEther('0.4') })], sold)).toEqual([
    'At worst, you pay 100 USDC, and get 0.4 WETH',
    'serious: You should get 4 WETH, but this accepts as little as 0.4 WETH. If the price is moved first, you can lose 3.6 WETH (90%).',
  ])
})

test.each([
  ['3.88', []],
  ['3.879', ['caution']],
  ['3.6', ['caution']],
  ['3.599', ['serious']],
  ['0', ['serious']],
])('a minimum of %s against a simulated 4 gives %j', (least, levels) => {
  const [, ...risks] = read([swap({ min: parseEther(least) })], sold)
  expect(risks.map((risk) => risk.split(':')[0])).toEqual(levels)
})

test('a maximum far above the simulation says how much can be lost', () => {
  const signature = 'swapTokensForExactTokens(uint256,uint256,address[],address,uint256)'
  const buy = call(router, signature, 4n * ether, 3n * hundred, [usdc, weth], me, soon)
  expect(read([buy], sold)).toEqual([
    'At worst, you pay 300 USDC, and get 4 WETH',
    'serious: You should pay 100 USDC, but this can take 300 USDC. If the price is moved first, you can lose 200 USDC (200%).',
  ])
})

const pack = (types, ...values) => encodeAbiParameters(parseAbiParameters(types), values)
const execute = (value, ...steps) => {
  const codes = toHex(Uint8Array.from(steps.map(([code]) => code)))
  const inputs = steps.map(([, input]) => input)
  return { ...call(universal, 'execute(bytes,bytes[],uint256)', codes, inputs, soon), value }
}
const v3 = (code, to, amount, limit, isAccountPaying) => {
  const path = encodePacked(['address', 'uint24', 'address'], [usdc, 500, wrapped])
  return [
    code,
    pack('address,uint256,uint256,bytes,bool', to, amount, limit, path, isAccountPaying),
  ]
}

test('the Universal Router keeps the change of an exact output unless it is unwrapped', () => {
  const buy = [[11, pack('address,uint256', toRouter, ether)], v3(1, me, hundred, ether, false)]
  const unwrap = [12, pack('address,uint256', me, 0n)]
  expect(
    read([execute(ether, ...buy, unwrap)], { native: -parseEther('0.99'), [usdc]: hundred }),
  ).toEqual(['At worst, you pay 1 ETH, and get 100 USDC'])
  expect(read([execute(ether, ...buy)], { native: -ether, [usdc]: hundred }).at(-1)).toBe(
    'serious: Any WETH that is left over stays in Uniswap Universal Router, where anyone can take it. Nothing in this call hands it back.',
  )
})

test('half of a split route that nothing collects is a serious risk', () => {
  const split = execute(0n, v3(0, me, hundred, ether, true), v3(0, toRouter, hundred, 0n, true))
  expect(read([split], { [usdc]: -2n * hundred, [wrapped]: ether }).at(-1)).toMatch(
    /^serious: Any WETH that is left over stays in/,
  )
})

test('a step that cannot be read hides no loose minimum, and has no known worst case', () => {
  const payload = execute(0n, v3(0, me, hundred, ether, true), [0x21, '0x'])
  expect(read([payload], { [usdc]: -hundred, [wrapped]: 4n * ether })).toEqual([
    'The worst case cannot be known: part of this cannot be read',
    expect.stringMatching(/^serious: You should get 4 WETH/),
    expect.stringMatching(/^caution: This call cannot be decoded/),
  ])
})

test('a second swap in one call is held to its own minimum', () => {
  const single = (to, least) =>
    encode('exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))', [
      ...[usdc, to, 500, me, hundred, least, 0n],
    ])
  const both = call(router02, 'multicall(bytes[])', [single(weth, 4n * ether), single(vault, 0n)])
  expect(read([both], { ...sold, [usdc]: -2n * hundred, [vault]: hundred })).toContainEqual(
    expect.stringMatching(/^serious: You should get 100 sUSDC, but this accepts none/),
  )
})

test('a swap that another contract makes for the account is held to its minimum too', () => {
  const { to, data } = swap({ min: ether })
  expect(
    read([call(mystery, 'aggregate((address,bytes)[])', [[to, data]])], { [weth]: 4n * ether }),
  ).toEqual([
    'The worst case cannot be known: another contract makes these calls',
    expect.stringMatching(/^serious: You should get 4 WETH/),
    expect.stringMatching(/^caution: This goes through/),
  ])
})

test('a figure beside a change is rounded against the account', () => {
  const signature = 'swapTokensForExactTokens(uint256,uint256,address[],address,uint256)'
  const changes = [
    { asset: usdc, direction: 'out', amount: hundred },
    { asset: weth, direction: 'in', amount: 4n * ether },
  ]
  const beside = (payload) => {
    const { worst, words } = review([payload], { simulation: simulated(1, { last: { changes } }) })
    return [usdc, weth].map((asset) => worstBeside(asset, worst, words))
  }
  expect(beside(swap({ min: 4n * ether - 1n }))).toEqual([undefined, '+ 3.99999'])
  expect(beside(call(router, signature, 4n * ether, hundred + 1n, [usdc, weth], me, soon))).toEqual(
    ['− 100.001', undefined],
  )
})

test("a vault's rate has no limit, and the card says so", () => {
  const deposit = call(vault, 'deposit(uint256,address)', hundred, me)
  expect(read([deposit], { [usdc]: -hundred, [vault]: hundred })).toEqual([
    'At worst, you pay 100 USDC',
    'The worst case for sUSDC cannot be known',
    'caution: The call does not say the least sUSDC that you get.',
  ])
})

test('a deposit into a pool needs minimums, and may offer more than is taken', () => {
  const signature = 'addLiquidity(address,address,uint256,uint256,uint256,uint256,address,uint256)'
  const serious = (least) =>
    read([call(router, signature, usdc, weth, 2n * hundred, ether, least, ether, me, soon)], {
      [usdc]: -hundred,
      [weth]: -ether,
      [mystery]: ether,
    }).filter((line) => line.startsWith('serious'))
  expect(serious(99_000_000n)).toEqual([])
  expect(serious(0n)).toEqual([expect.stringContaining('This deposit accepts any amount')])
})

test('what is left of an allowance is exposed, and is a loss where the spender is not known', () => {
  const trade = swap({ min: 4n * ether })
  expect(read([approve(140_000_000n), trade], sold)).toEqual([
    'At worst, you pay 100 USDC, and get 4 WETH',
    'Afterwards, Uniswap V2 Router can still take 40 USDC',
  ])
  expect(read([approve(140_000_000n, mystery), { ...trade, to: mystery }], sold)).toContainEqual(
    expect.stringMatching(/^serious: .* take 140 USDC, but the request uses only 100 USDC/),
  )
})

test('a signed permit exposes its whole amount', () => {
  const permit = signed(
    { chainId: 1, verifyingContract: usdc },
    { Permit: 'address owner,address spender,uint256 value,uint256 nonce,uint256 deadline' },
    { owner: me, spender: mystery, value: `${hundred}`, nonce: '0', deadline: `${soon}` },
  )
  expect(read([permit])).toEqual([
    'Afterwards, 0x8888…8888 can still take 100 USDC',
    expect.stringMatching(/^caution: We do not recognise 0x8888…8888/),
  ])
})

test('the all-clear names what was checked, and is whole only if nothing was left out', () => {
  const allClear = (chain, payload = approve(hundred)) => {
    const simulation = simulated(1, { chain })
    return allClearOf({ state: 'Ready', simulation }, review([payload], { simulation }))
  }
  expect(allClear({})).toEqual({ isWhole: true, text: 'Checked: worst case and approval' })
  expect(allClear({ approximate: true }).isWhole).toBe(false)
  expect(allClear({ note: 'A balance could not be read.' }).isWhole).toBe(false)
  expect(allClear({ funds: undefined })).toBeUndefined()
  expect(allClear({}, call(mystery, 'x()'))).toBeUndefined()
})

test.each([
  ['Claim your airdrop', 'Checked: worst case and payee'],
  ['Send one USDC', 'Checked: worst case and payee'],
  ['Claim 5 USDC', 'Checked: worst case, payee and figures'],
])('the all-clear claims no more of “%s” than was read', (label, text) => {
  const simulation = simulated(1)
  const reviewed = review([transfer(stranger)], { simulation, labels: [label] })
  expect(allClearOf({ state: 'Ready', simulation }, reviewed).text).toBe(text)
})

test.each([
  ['has a symbol', approve(hundred, vault), 'the sUSDC vault. It can take 100 USDC'],
  [
    'may take an NFT',
    call(nft, 'approve(address,uint256)', mystery, 7n),
    '0x8888…8888. It can take this item of APES',
  ],
])('a spender that %s is no less a stranger', (_, payload, text) => {
  expect(review([payload], { simulation: simulated(1) }).risks).toMatchObject([
    { level: 'caution', text: `We do not recognise ${text} at any time after this.` },
  ])
})

test.each([
  [call(vault, 'deposit(uint256,address)', hundred, me), usdc, 'USDC'],
  [call(vault, 'redeem(uint256,address,address)', hundred, me, me), vault, 'sUSDC'],
])('a vault that gives nothing back is a serious risk', (payload, asset, symbol) => {
  const changes = [{ asset, direction: 'out', amount: hundred }]
  const text = `In the simulation, the vault takes 100 ${symbol}, and nothing comes back.`
  const { risks } = review([payload], { simulation: simulated(1, { last: { changes } }) })
  expect(risks).toMatchObject([{ level: 'serious', text }])
})
