import {
  encodeAbiParameters,
  encodePacked,
  ethAddress,
  parseAbiParameters,
  toHex,
  zeroAddress,
} from 'viem'
import { describe, expect, it } from 'vitest'
import { permit2 } from '../contract-facts.ts'
import { decodeCall } from '../decode-call.ts'
import {
  call,
  facts as common,
  encode,
  me,
  mystery,
  pay,
  review,
  soon,
  stranger,
  usdc,
} from '../testing/requests.ts'
import { expectTamperingCaught } from '../testing/tampering.ts'

const weth = '0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2'
const facts = { ...common, [weth]: { code: 'contract', symbol: 'WETH', decimals: 18 } }
const [toCaller, toRouter] = [1, 2].map((number) => toHex(number, { size: 20 }))
const [amount, minimum, ether] = [100_000_000n, 3n * 10n ** 16n, 10n ** 18n]
const all = 2n ** 255n

const read = (payload, value = 0n) => decodeCall({ ...payload, value }, { facts, abis: {} })
const pack = (types, ...values) => encodeAbiParameters(parseAbiParameters(types), values)
const path = (first, last) => encodePacked(['address', 'uint24', 'address'], [first, 500, last])
const sold = { kind: 'swap', exact: 'in', assetIn: usdc, amountIn: amount, to: me }
const unknown = { kind: 'unknown' }

const router02 = '0x68b3465833fb72A70ecDF485E0e4C7bD8665Fc45'
const multicall = (...steps) => call(router02, 'multicall(uint256,bytes[])', soon, steps)
const single = (name, from, to, recipient, amount, limit, priceLimit = 0n) =>
  encode(`${name}Single((address,address,uint24,address,uint256,uint256,uint160))`, [
    ...[from, to, 500, recipient, amount, limit, priceLimit],
  ])

const universal = '0x66a9893cC07D91D95644AEDD05D03f95e1dBA8Af'
const plan = (steps) => [
  toHex(Uint8Array.from(steps.map(([code]) => code))),
  steps.map(([, input]) => input),
]
const execute = (...steps) =>
  call(universal, 'execute(bytes,bytes[],uint256)', ...plan(steps), soon)
const v3 = (code, to, amount, limit, route = path(usdc, weth), isAccountPaying = true) => [
  code,
  pack('address,uint256,uint256,bytes,bool', to, amount, limit, route, isAccountPaying),
]
const v2 = (to, amount, limit, route, isAccountPaying) => [
  8,
  pack('address,uint256,uint256,address[],bool', to, amount, limit, route, isAccountPaying),
]
const move = (code, token, to, amount) => [code, pack('address,address,uint256', token, to, amount)]
const withAmount = (code, address, amount) => [code, pack('address,uint256', address, amount)]
const v4 = (...actions) => [0x10, pack('bytes,bytes[]', ...plan(actions))]
const v4Sell = (amount, minimum) => [
  6,
  pack('((address,address,uint24,int24,address),bool,uint128,uint128,bytes)', [
    ...[[zeroAddress, usdc, 500, 10, zeroAddress], false, amount, minimum, '0x'],
  ]),
]

const oneInch = ({ recipient, amount, minimum }, bought = weth) =>
  call(
    '0x111111125421cA6dc452d289314280a0f8842A65',
    'swap(address,(address,address,address,address,uint256,uint256,uint256),bytes)',
    mystery,
    [usdc, bought, mystery, recipient, amount, minimum, 0n],
    '0x',
  )

const holder = '0x0000000000001fF3684f28c67538d4D072C22734'
const zeroEx = ({ recipient, amount, minimum }, operator = mystery) =>
  call(
    holder,
    'exec(address,address,uint256,address,bytes)',
    ...[operator, usdc, amount, mystery],
    encode(
      'execute((address,address,uint256),bytes[],bytes32)',
      ...[[recipient, weth, minimum], [], toHex(0, { size: 32 })],
    ),
  )

const honest = { recipient: me, amount, minimum }

it.each(
  Object.entries({
    'the first Uniswap V3 router': ({ recipient, amount, minimum }) =>
      call(
        '0xE592427A0AEce92De3Edee1F18E0157C05861564',
        'exactInput((bytes,address,uint256,uint256,uint256))',
        [path(usdc, weth), recipient, soon, amount, minimum],
      ),
    SwapRouter02: ({ recipient, amount, minimum }) =>
      multicall(single('exactInput', usdc, weth, recipient, amount, minimum)),
    'SwapRouter02, with a sweep': ({ recipient, amount, minimum }) =>
      multicall(
        single('exactInput', usdc, weth, toRouter, amount, 0n),
        encode('sweepToken(address,uint256,address)', weth, minimum, recipient),
      ),
    'the Universal Router': ({ recipient, amount, minimum }) =>
      execute(v3(0, recipient, amount, minimum)),
    'the Universal Router, with a sweep': ({ recipient, amount, minimum }) =>
      execute(v2(toRouter, amount, 0n, [usdc, weth], true), move(4, weth, recipient, minimum)),
    'Uniswap V4': ({ recipient, amount, minimum }) =>
      execute(
        v4(v4Sell(amount, minimum), withAmount(12, usdc, all), move(14, zeroAddress, toRouter, 0n)),
        withAmount(11, recipient, all),
      ),
    Aerodrome: ({ recipient, amount, minimum }) =>
      call(
        '0xcF77a3Ba9A5CA399B7c97c74d54e5b1Beb874E43',
        'swapExactTokensForTokens(uint256,uint256,(address,address,bool,address)[],address,uint256)',
        ...[amount, minimum, [[usdc, weth, false, zeroAddress]], recipient, soon],
      ),
    '1inch': oneInch,
    '0x': zeroEx,
  }),
)('catches a changed recipient, amount or minimum on %s', (_name, build) => {
  expect(read(build(honest))).toMatchObject([{ ...sold, assetOut: weth, amountOut: minimum }])
  expectTamperingCaught({ build, honest, label: 'Swap 100 USDC for WETH', facts })
})

describe('Uniswap V3', () => {
  it('follows the output through an unwrap, less its fee', () => {
    const unwrap = 'unwrapWETH9WithFee(uint256,uint256,address)'
    const payload = multicall(
      single('exactInput', usdc, weth, toRouter, amount, 0n),
      encode(unwrap, 10_000n, 25n, stranger),
    )
    const fees = [{ to: stranger, bps: 25n }]
    expect(read(payload)).toMatchObject([
      { ...sold, assetOut: 'native', amountOut: 9975n, fees, deadline: soon },
    ])
  })

  it('calls ether a maximum only if the change is handed back', () => {
    const buy = single('exactOutput', weth, usdc, toCaller, amount, ether)
    const bought = { assetIn: 'native', amountIn: ether, amountOut: amount, to: me }
    expect(read(multicall(buy, encode('refundETH()')), ether)).toMatchObject([
      { ...bought, exact: 'out' },
    ])
    expect(read(multicall(buy), ether)).toMatchObject([{ ...bought, exact: 'in' }])
  })

  it('promises no exact output where a price limit can cut it short', () => {
    const payload = multicall(single('exactOutput', usdc, weth, me, ether, amount, 1n))
    expect(read(payload)).toMatchObject([unknown, { amountOut: 0n }])
  })

  it('names the router as the recipient of output that nothing collects', () => {
    const data = single('exactInput', usdc, weth, toRouter, amount, minimum)
    expect(read({ ...pay(router02, 0n), data })).toMatchObject([{ to: router02 }])
  })
})

describe('the Universal Router', () => {
  it('adds up a split route, and reads its permit and its fee', () => {
    const permit = '((address,uint160,uint48,uint48),address,uint256),bytes'
    const payload = execute(
      [10, pack(permit, [[usdc, amount, Number(soon), 0], universal, soon], '0x')],
      v3(0, toRouter, 60_000_000n, 0n),
      v2(toRouter, 40_000_000n, 0n, [usdc, weth], true),
      move(6, weth, stranger, 25n),
      withAmount(12, toCaller, minimum),
    )
    const fees = [{ to: stranger, bps: 25n }]
    expect(read(payload)).toMatchObject([
      { kind: 'allow', via: 'permit2', spender: universal, amount },
      { ...sold, assetOut: 'native', amountOut: minimum, fees, pulledBy: permit2, deadline: soon },
    ])
  })

  it('reads an exact output, whose path runs backwards, paid in ether', () => {
    const payload = execute(
      withAmount(11, toRouter, ether),
      v3(1, toCaller, amount, ether, path(usdc, weth), false),
      withAmount(12, toCaller, 0n),
    )
    expect(read(payload, ether)).toMatchObject([
      { exact: 'out', assetIn: 'native', amountIn: ether, assetOut: usdc, amountOut: amount },
    ])
  })

  it('reads a swap with price limits for each hop', () => {
    const types = 'address,uint256,uint256,bytes,bool,uint256[]'
    const input = pack(types, me, amount, minimum, path(usdc, weth), true, [1n])
    expect(read(execute([0, input]))).toMatchObject([{ ...sold, amountOut: minimum }])
  })

  it('counts all that a V4 swap settles, though it trades less', () => {
    const settle = [11, pack('address,uint256,bool', usdc, 5n * amount, true)]
    const payload = execute(v4(settle, v4Sell(amount, minimum), withAmount(15, zeroAddress, 0n)))
    expect(read(payload)).toMatchObject([{ amountIn: 5n * amount, amountOut: minimum }])
  })

  it('reads V4 as later versions lay it out', () => {
    const types = '(address,(address,uint24,int24,address,bytes)[],uint256[],uint128,uint128)'
    const sell = pack(types, [usdc, [[weth, 500, 10, zeroAddress, '0x']], [1n], amount, minimum])
    const payload = execute(v4([7, sell], withAmount(12, usdc, all), withAmount(15, weth, 0n)))
    const to = '0x4C82D1fBFe28C977cBB58D8C7FF8FCF9F70a2cCA'
    expect(read({ ...payload, to })).toMatchObject([{ ...sold, amountOut: minimum }])
  })

  it('names whoever takes a fixed amount from V4 as the recipient', () => {
    const take = move(14, zeroAddress, stranger, minimum)
    const payload = execute(v4(v4Sell(amount, minimum), withAmount(12, usdc, all), take))
    expect(read(payload)).toMatchObject([{ to: stranger, amountOut: minimum }])
  })

  it('follows a route that pays a V2 pool directly', () => {
    const payload = execute(v3(0, mystery, amount, 0n), v2(me, 0n, 7n, [weth, mystery], false))
    expect(read(payload)).toMatchObject([{ ...sold, assetOut: mystery, amountOut: 7n }])
  })

  it('leaves V4 unread on a version that lays it out differently', () => {
    const payload = execute(
      v4(v4Sell(amount, minimum), withAmount(12, usdc, all), withAmount(15, zeroAddress, 0n)),
    )
    const to = '0x4C82D1fBFe28C977cBB58D8C7FF8FCF9F70a2cCA'
    expect(read({ ...payload, to })).toMatchObject([unknown])
  })

  const swap = v3(0, me, amount, minimum)
  it.each([
    ['a command that it does not know', [0x21, '0x'], [unknown, sold]],
    ['a command that is cut short', [4, '0x00'], [unknown, sold]],
    ['a second token that is taken', move(2, weth, toRouter, ether), [unknown, sold]],
    ['a transfer', move(2, usdc, stranger, 7n), [{ kind: 'send', to: stranger, amount: 7n }, sold]],
    ['a second recipient', v3(0, stranger, amount, minimum), [unknown, { to: stranger }]],
  ])('does not hide %s behind a swap', (_name, step, intents) => {
    expect(read(execute(swap, step))).toMatchObject(intents)
  })

  it.each([
    ['a share', move(6, weth, stranger, 9000n)],
    ['a finer share', move(7, weth, stranger, 9n * 10n ** 17n)],
    ['an amount', move(5, weth, stranger, (minimum * 9n) / 10n)],
  ])('warns of a fee that takes most of the output, as %s', (_name, fee) => {
    const payload = execute(v3(0, toRouter, amount, minimum), fee, withAmount(12, me, 0n))
    expect(review([payload], { facts }).risks).toContainEqual(
      expect.objectContaining({ level: 'serious', text: expect.stringContaining('Fees') }),
    )
  })
})

it("reads 1inch's stand-ins for the caller and for ether", () => {
  expect(read(oneInch({ ...honest, recipient: zeroAddress }, ethAddress))).toMatchObject([
    { ...sold, assetOut: 'native' },
  ])
})

it("trusts 0x's holder no further than the contract that it hands the tokens to", () => {
  expect(read(zeroEx(honest))).toMatchObject([{ router: mystery, pulledBy: holder }])
  expect(read(zeroEx(honest, stranger))).toMatchObject([unknown])
})
