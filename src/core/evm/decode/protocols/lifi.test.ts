import { pad, zeroAddress, zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { decodeCall } from '../decode-call.ts'
import {
  call,
  encode,
  facts,
  me,
  mystery,
  review,
  soon,
  stranger,
  usdc,
  weth,
} from '../testing/requests.ts'
import { expectTamperingCaught } from '../testing/tampering.ts'

const diamond = '0x1231DEB6f5749EF6cE6943a275A1D3E7486F4EaE'
const baseUsdc = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
const word = (address) => pad(address.toLowerCase())
const amount = 100_000_000n
const read = (payload) => decodeCall(payload, { facts, abis: {} })

const stepType = '(address,address,address,address,uint256,bytes,bool)'
const step = (from, to, amount, isDeposit = true, data = '0x') => [
  ...[mystery, mystery, from, to, amount, data, isDeposit],
]
const feeStep = (amount) => {
  const data = encode('forwardERC20Fees(address,(address,uint256)[])', usdc, [[stranger, 250_000n]])
  return step(usdc, usdc, amount, true, data)
}
const fees = [{ asset: usdc, amount: 250_000n, to: stranger }]

const swap = (name, type, steps, { recipient = me, minimum = 5n } = {}) =>
  call(
    diamond,
    `swapTokens${name}(bytes32,string,string,address,uint256,${type})`,
    ...[zeroHash, '', '', recipient, minimum, steps],
  )

function bridge(name, type, own, { recipient = me, amount, steps, hasCall = false }) {
  const summary = '(bytes32,string,string,address,address,address,uint256,uint256,bool,bool)'
  const values = [zeroHash, '', '', zeroAddress, usdc, recipient, amount, 8453n, !!steps, hasCall]
  const signature = steps
    ? `swapAndStartBridgeTokensVia${name}(${summary},${stepType}[],${type})`
    : `startBridgeTokensVia${name}(${summary},${type})`
  return call(diamond, signature, values, ...(steps ? [steps] : []), own)
}

// The summary names the account throughout: it is the bridge's own receiver that counts.
const across = ({ recipient = me, depositor = me, minimum, ...summary }) =>
  bridge(
    'AcrossV4',
    '(bytes32,bytes32,bytes32,bytes32,uint256,uint128,bytes32,uint32,uint32,uint32,bytes)',
    [
      ...[recipient, depositor, usdc, baseUsdc].map(word),
      ...[minimum, 99n * 10n ** 16n, zeroHash, 0, Number(soon), 0, '0x'],
    ],
    summary,
  )
const stargate = ({ recipient = me, endpoint = 30184, minimum, ...summary }) =>
  bridge(
    'Stargate',
    '(uint16,(uint32,bytes32,uint256,uint256,bytes,bytes,bytes),(uint256,uint256),address)',
    [1, [endpoint, word(recipient), 0n, minimum, '0x', '0x', '0x'], [0n, 0n], me],
    summary,
  )
const celer = ({ minimum, ...terms }) =>
  bridge('CelerCircleBridge', '(uint256,uint32)', [amount - minimum, 0], terms)
const polymer = ({ minimum, ...terms }) =>
  bridge(
    'PolymerCCTP',
    '(uint256,uint256,bytes32,bytes32,uint32,address,bytes)',
    [amount - minimum - 1n, 1n, zeroHash, zeroHash, 0, me, '0x'],
    terms,
  )

it('catches a changed recipient, amount or minimum of a swap', () => {
  expectTamperingCaught({
    build: (terms) => swap('SingleV3ERC20ToERC20', stepType, step(usdc, weth, terms.amount), terms),
    honest: { recipient: me, amount, minimum: 3n * 10n ** 16n },
    label: 'Swap 100 USDC for WETH',
  })
})

it.each(Object.entries({ across, stargate, celer, polymer }))(
  'catches a changed recipient, amount or minimum of a bridge by %s',
  (_name, build) => {
    const honest = { recipient: me, amount, minimum: 99_900_000n }
    expect(read(build(honest))).toMatchObject([
      { asset: usdc, amount, destinationChain: 8453, to: me, arrives: { amount: honest.minimum } },
    ])
    expectTamperingCaught({ build, honest, label: 'Bridge 100 USDC to Base' })
  },
)

it('counts every deposit of a swap, and shows its fee', () => {
  const steps = [feeStep(amount), step(usdc, weth, amount, false), step(usdc, weth, 7n)]
  expect(read(swap('MultipleV3ERC20ToERC20', `${stepType}[]`, steps))).toMatchObject([
    { assetIn: usdc, amountIn: amount + 7n, assetOut: weth, fees },
  ])
})

it('leaves a swap unread that also takes a second token', () => {
  const steps = [step(usdc, weth, amount), step(mystery, weth, amount)]
  expect(read(swap('Generic', `${stepType}[]`, steps))).toMatchObject([{ kind: 'unknown' }])
})

it('scales what Across delivers after a swap, whatever output the call states', () => {
  const payload = across({ amount: 99_750_000n, minimum: amount, steps: [feeStep(amount)] })
  expect(read(payload)).toMatchObject([{ amount, fees, arrives: { amount: 98_752_500n } }])
})

it("goes by Stargate's own destination, and not the summary's", () => {
  const payload = stargate({ amount, minimum: amount, endpoint: 30110 })
  expect(read(payload)).toMatchObject([{ destinationChain: 42161 }])
})

it('shows a stranger who can redirect the deposit, and a call on the other chain', () => {
  const payload = across({ amount, minimum: amount, depositor: stranger, hasCall: true })
  expect(read(payload)).toMatchObject([
    { leavesOut: expect.stringContaining('other chain') },
    { kind: 'control', party: stranger },
  ])
})

it("shows Stargate's messaging fee as a payment, and raises no alarm over it", () => {
  const payload = { ...stargate({ amount, minimum: amount }), value: 10n ** 14n }
  const { intents, risks } = review([payload], { labels: ['Bridge 100 USDC to Base'] })
  expect(intents.flat()).toMatchObject([{ kind: 'bridge' }, { kind: 'send', amount: 10n ** 14n }])
  expect(risks.filter(({ level }) => level === 'serious')).toEqual([])
})
