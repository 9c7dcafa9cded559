import { zeroAddress, zeroHash } from 'viem'
import { describe, expect, test } from 'vitest'
import { permit2 } from '../contract-facts.ts'
import { facts, me, soon, stranger, usdc, weth } from '../testing/requests.ts'
import { expectTamperingCaught, reading, signed } from '../testing/tampering.ts'

const honest = { recipient: me, amount: 100_000_000n, minimum: 4n * 10n ** 16n }
const sentence = 'Sell 100 USDC for at least 0.04 WETH'

const cowFields =
  'address sellToken,address buyToken,address receiver,uint256 sellAmount,uint256 buyAmount,uint32 validTo,bytes32 appData,uint256 feeAmount,string kind,bool partiallyFillable,string sellTokenBalance,string buyTokenBalance'
const cow = ({ recipient, amount, minimum }, changes = {}, fields = cowFields) =>
  signed(
    { verifyingContract: '0x9008D19f58AAbD9eD0D60971565AA8510560ab41' },
    { Order: fields },
    {
      ...{ sellToken: usdc, buyToken: weth, sellAmount: amount, buyAmount: minimum },
      ...{ receiver: recipient, validTo: soon, appData: zeroHash, feeAmount: 0, kind: 'sell' },
      ...{ partiallyFillable: false, sellTokenBalance: 'erc20', buyTokenBalance: 'erc20' },
      ...changes,
    },
  )

const sandbox = ({ recipient, amount, minimum }) =>
  signed(
    { name: 'Sandbox Orders' },
    {
      Order:
        'address maker,address sellToken,uint256 sellAmount,address buyToken,uint256 minBuyAmount,uint256 deadline,uint256 salt',
    },
    {
      ...{ maker: recipient, sellToken: usdc, sellAmount: amount, buyToken: weth },
      ...{ minBuyAmount: minimum, deadline: soon, salt: 1 },
    },
  )

function witnessed(spender, amount, name, structs, witness) {
  const [type] = Object.keys(structs)
  return signed(
    { verifyingContract: permit2 },
    {
      PermitWitnessTransferFrom: `TokenPermissions permitted,address spender,uint256 nonce,uint256 deadline,${type} ${name}`,
      TokenPermissions: 'address token,uint256 amount',
      ...structs,
    },
    { permitted: { token: usdc, amount }, spender, nonce: 1, deadline: soon, [name]: witness },
  )
}

const settler = '0x0d0E364aa7852291883C162B22D6D81f6355428F'
const zeroEx = ({ recipient, amount, minimum }, spender = settler) =>
  witnessed(
    spender,
    amount,
    'slippageAndActions',
    {
      SlippageAndActions: 'address recipient,address buyToken,uint256 minAmountOut,bytes[] actions',
    },
    { recipient, buyToken: weth, minAmountOut: minimum, actions: ['0x01'] },
  )

const reactor = '0x00000011F84B9aa48e5f8aA8B9897600006289Be'
const output = (recipient, endAmount) => ({
  token: weth,
  startAmount: 2n * endAmount,
  endAmount,
  recipient,
})
const reactorOrder = (spender, amount, structs, fields) =>
  witnessed(
    spender,
    amount,
    'witness',
    {
      ...structs,
      OrderInfo:
        'address reactor,address swapper,uint256 nonce,uint256 deadline,address additionalValidationContract,bytes additionalValidationData',
    },
    {
      info: {
        ...{ reactor: spender, swapper: me, nonce: 1, deadline: soon },
        ...{ additionalValidationContract: zeroAddress, additionalValidationData: '0x' },
      },
      ...fields,
    },
  )
const DutchOutput = 'address token,uint256 startAmount,uint256 endAmount,address recipient'
const uniswapX = ({ recipient, amount, minimum }, spender = reactor, ...fees) =>
  reactorOrder(
    spender,
    amount,
    {
      V2DutchOrder:
        'OrderInfo info,address cosigner,address baseInputToken,uint256 baseInputStartAmount,uint256 baseInputEndAmount,DutchOutput[] baseOutputs',
      DutchOutput,
    },
    {
      ...{ cosigner: zeroAddress, baseInputToken: usdc },
      ...{ baseInputStartAmount: amount, baseInputEndAmount: amount },
      baseOutputs: [...fees, output(recipient, minimum)],
    },
  )
const uniswapXV1 = ({ recipient, amount, minimum }) =>
  reactorOrder(
    reactor,
    amount,
    {
      ExclusiveDutchOrder:
        'OrderInfo info,uint256 decayStartTime,uint256 decayEndTime,address exclusiveFiller,uint256 exclusivityOverrideBps,address inputToken,uint256 inputStartAmount,uint256 inputEndAmount,DutchOutput[] outputs',
      DutchOutput,
    },
    {
      ...{ decayStartTime: 0, decayEndTime: 1, exclusiveFiller: me, exclusivityOverrideBps: 0 },
      ...{ inputToken: usdc, inputStartAmount: amount, inputEndAmount: amount },
      outputs: [output(recipient, minimum)],
    },
  )
const flat = { curve: { relativeBlocks: 0, relativeAmounts: [] }, adjustmentPerGweiBaseFee: 0 }
const uniswapXV3 = ({ recipient, amount, minimum }) =>
  reactorOrder(
    reactor,
    amount,
    {
      V3DutchOrder:
        'OrderInfo info,address cosigner,uint256 startingBaseFee,V3DutchInput baseInput,V3DutchOutput[] baseOutputs',
      V3DutchInput:
        'address token,uint256 startAmount,NonlinearDutchDecay curve,uint256 maxAmount,uint256 adjustmentPerGweiBaseFee',
      V3DutchOutput:
        'address token,uint256 startAmount,NonlinearDutchDecay curve,address recipient,uint256 minAmount,uint256 adjustmentPerGweiBaseFee',
      NonlinearDutchDecay: 'uint256 relativeBlocks,int256[] relativeAmounts',
    },
    {
      ...{ cosigner: zeroAddress, startingBaseFee: 0 },
      baseInput: { ...flat, token: usdc, startAmount: amount, maxAmount: amount },
      baseOutputs: [
        { ...flat, token: weth, startAmount: 10n ** 18n, recipient, minAmount: minimum },
      ],
    },
  )
const uniswapXPriority = ({ recipient, amount, minimum }) =>
  reactorOrder(
    reactor,
    amount,
    {
      PriorityOrder:
        'OrderInfo info,address cosigner,uint256 auctionStartBlock,uint256 baselinePriorityFeeWei,PriorityInput input,PriorityOutput[] outputs',
      PriorityInput: 'address token,uint256 amount,uint256 mpsPerPriorityFeeWei',
      PriorityOutput: 'address token,uint256 amount,uint256 mpsPerPriorityFeeWei,address recipient',
    },
    {
      ...{ cosigner: zeroAddress, auctionStartBlock: 0, baselinePriorityFeeWei: 0 },
      input: { token: usdc, amount, mpsPerPriorityFeeWei: 0 },
      outputs: [{ token: weth, amount: minimum, mpsPerPriorityFeeWei: 1, recipient }],
    },
  )
const zeroExIntent = ({ recipient, amount, minimum }) =>
  witnessed(
    settler,
    amount,
    'slippage',
    { Slippage: 'address recipient,address buyToken,uint256 minAmountOut' },
    { recipient, buyToken: weth, minAmountOut: minimum },
  )

test.each(
  Object.entries({
    cow,
    sandbox,
    zeroEx,
    zeroExIntent,
    uniswapXV1,
    uniswapX,
    uniswapXV3,
    uniswapXPriority,
  }),
)('%s is read from its signed fields, and a changed term is caught', (_name, order) => {
  expect(reading(order(honest))).toEqual([sentence])
  expectTamperingCaught({ build: order, honest, label: 'Swap 100 USDC for WETH' })
})

test.each([
  [{ receiver: zeroAddress }, sentence],
  [{ feeAmount: 50_000_000 }, 'Sell 150 USDC for at least 0.04 WETH'],
  [{ kind: 'buy' }, 'Buy 0.04 WETH for at most 100 USDC'],
  [{ partiallyFillable: true }, `${sentence} (or a part, at that price)`],
  [{ buyToken: `0x${'e'.repeat(40)}` }, 'Sell 100 USDC for at least 0.04 ETH'],
  [{ buyTokenBalance: 'internal' }, 'Sign a message of type Order'],
])('a CoW order with %o reads "%s"', (changes, words) => {
  expect(reading(cow(honest, changes))[0]).toBe(words)
})

test.each([
  ['a field more', `${cowFields},address payee`],
  ['a field that is sent but not signed', cowFields.replace('address receiver,', '')],
  ['a field of another type', cowFields.replace('uint32', 'uint256')],
])('an order with %s is not read', (_name, fields) => {
  expect(reading(cow(honest, { payee: stranger }, fields))[0]).toBe('Sign a message of type Order')
})

test.each(Object.entries({ zeroEx, uniswapX }))(
  "%s's witness is not believed of a spender that need not enforce it",
  (_name, order) => {
    const options = { labels: [sentence], facts: { ...facts, [stranger]: { code: 'contract' } } }
    const [words, ...risks] = reading(order(honest, stranger), options)
    expect(words).toMatch(/^Allow 0x2222…2222 to spend 100 USDC/)
    expect(risks).toContain('serious unreadable')
  },
)

test('a witness that is not read is serious, even for a known venue', () => {
  const order = witnessed(
    reactor,
    honest.amount,
    'terms',
    { Terms: 'address to' },
    { to: stranger },
  )
  expect(reading(order, { labels: [sentence] })).toEqual([
    expect.stringMatching(/^Allow UniswapX to spend 100 USDC/),
    'Sign terms that cannot be checked',
    'serious unreadable',
  ])
})

test("UniswapX's other outputs are fees", () => {
  expect(reading(uniswapX(honest, reactor, output(stranger, 10n ** 16n)))).toEqual([
    `${sentence}, with a fee of 0.01 WETH to 0x2222…2222`,
    'serious highFee',
  ])
  const order = JSON.parse(uniswapX(honest).json)
  order.message.witness.baseOutputs.push({
    token: usdc,
    startAmount: '1',
    endAmount: '1',
    recipient: stranger,
  })
  expect(reading({ ...uniswapX(honest), json: JSON.stringify(order) })).toEqual([
    `${sentence}, with a fee of 0.000001 USDC to 0x2222…2222`,
  ])
})

describe.each([
  ['Polymarket', 137, '0x4bFb41d5B3570DeFd03C39a9A4D8dE6Bd8B8982E', 1],
  ['Polymarket', 137, '0xE111180000d2663C0091e4f400237545B87B996B', 2],
  ['Limitless', 8453, '0x05c748E2f4DcDe0ec9Fa8DDc40DE6b867f923fa5', 1],
])('%s on chain %i at %s', (venue, chainId, verifyingContract, version) => {
  const dollar = facts[usdc]
  const options = {
    wallet: { address: me, chainId },
    facts: {
      '0x2791Bca1f2de4661ED88A30C99A7a9449Aa84174': dollar,
      '0xC011a7E12a19f7B1f670d46F03B03f3342E82DFB': dollar,
      '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913': dollar,
    },
  }
  const Order =
    version === 1
      ? 'uint256 salt,address maker,address signer,address taker,uint256 tokenId,uint256 makerAmount,uint256 takerAmount,uint256 expiration,uint256 nonce,uint256 feeRateBps,uint8 side,uint8 signatureType'
      : 'uint256 salt,address maker,address signer,uint256 tokenId,uint256 makerAmount,uint256 takerAmount,uint8 side,uint8 signatureType,uint256 timestamp,bytes32 metadata,bytes32 builder'
  const unsaid =
    version === 1
      ? { taker: zeroAddress, expiration: 0, nonce: 0, feeRateBps: 0 }
      : { timestamp: 1, metadata: zeroHash, builder: zeroHash }
  const order = ({ recipient, amount, minimum }, changes = {}) =>
    signed(
      { verifyingContract },
      { Order },
      {
        ...{ salt: 1, maker: recipient, signer: me, tokenId: 7, side: 0, signatureType: 0 },
        ...{ makerAmount: amount, takerAmount: minimum, ...unsaid, ...changes },
      },
      chainId,
    )
  const buy = { recipient: me, amount: 5_500_000n, minimum: 10_000_000n }
  const sell = { recipient: me, amount: 10_000_000n, minimum: 5_500_000n }

  test('a buy, a sale, and an order from a proxy wallet are in words', () => {
    const bought = `Buy at least 10 outcome shares for 5.5 USDC on ${venue}`
    expect(reading(order(buy), options)).toEqual([bought])
    expect(reading(order(sell, { side: 1 }), options)).toEqual([
      `Sell 10 outcome shares for at least 5.5 USDC on ${venue}`,
    ])
    expect(reading(order(buy, { maker: stranger, signatureType: 2 }), options)).toEqual([
      `${bought}, with your wallet there, 0x2222…2222`,
    ])
  })
  test('a changed term of a buy is caught', () => {
    expectTamperingCaught({ build: order, honest: buy, label: 'BUY 10 YES at 0.55', ...options })
  })
  test('a price above the label’s, or above what a share can pay, is serious', () => {
    const risks = (amount, label) =>
      reading(order({ ...buy, amount }), { ...options, labels: [label] }).slice(1)
    expect(risks(9_000_000n, 'Buy YES')).toEqual([])
    expect(risks(9_000_000n, 'Buy YES at 0.55')).toEqual(['serious labelDisagrees'])
    expect(risks(11_000_000n, 'Buy YES')).toEqual(['serious aboveFaceValue'])
  })
  test('a changed term of a sale is caught', () => {
    const build = (terms) => order(terms, { side: 1 })
    expectTamperingCaught({ build, honest: sell, label: 'SELL 10 YES at 0.55', ...options })
  })
})

test("Polymarket's log-in is known by its exact statement", () => {
  const logIn = (message) =>
    signed(
      { name: 'ClobAuthDomain' },
      { ClobAuth: 'address address,string timestamp,uint256 nonce,string message' },
      { address: me, timestamp: '1', nonce: 0, message },
    )
  expect(reading(logIn('This message attests that I control the given wallet'))).toEqual([
    'Log in to Polymarket',
  ])
  expect(reading(logIn('Sell all'))[0]).toBe('Sign a message of type ClobAuth')
})

test("Hyperliquid's action says that it is a bare hash", () => {
  const action = signed(
    { name: 'Exchange', chainId: 1337, verifyingContract: zeroAddress },
    { Agent: 'string source,bytes32 connectionId' },
    { source: 'a', connectionId: zeroHash },
  )
  expect(reading(action)).toEqual([
    'Sign a bare hash of a Hyperliquid action, which cannot be read',
    expect.stringMatching(/^serious/),
  ])
})
