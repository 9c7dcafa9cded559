import { maxUint256, zeroAddress } from 'viem'
import { expect, test } from 'vitest'
import { call, me, soon, stranger, usdc, weth } from '../testing/requests.ts'
import { expectTamperingCaught, reading, signed } from '../testing/tampering.ts'

const pool = '0x87870Bca3F3fD6335C3F4ce8392D69350B4fA4E2'
const gateway = '0xd01607c3C5eCABa394D8be377a08590149325722'
const blue = '0xBBBBBbbBBb9cC5e90e3b3Af64bdAF62C37EEFFCb'
const stEth = '0xae7ab96520DE3A18E5e111B5EaAb095312D7fE84'

const morpho = (name, types, ...args) =>
  call(
    blue,
    `${name}((address,address,address,address,uint256),uint256,${types})`,
    [usdc, weth, zeroAddress, zeroAddress, 0n],
    ...args,
  )
const aaveWithdraw = (to, amount) =>
  call(pool, 'withdraw(address,uint256,address)', usdc, amount, to)

const [dollars, ether] = [100_000_000n, 10n ** 18n]
const requests = {
  'Supply 100 USDC to Aave V3': (to, amount) =>
    call(pool, 'supply(address,uint256,address,uint16)', usdc, amount, to, 0),
  'Withdraw 100 USDC from Aave V3': aaveWithdraw,
  'Borrow 100 USDC from Aave V3, which creates debt': (to, amount) =>
    call(pool, 'borrow(address,uint256,uint256,uint16,address)', usdc, amount, 2n, 0, to),
  'Repay 100 USDC to Aave V3': (to, amount) =>
    call(pool, 'repay(address,uint256,uint256,address)', usdc, amount, 2n, to),
  'Supply 1 ETH to Aave V3 Gateway': (to, value) => ({
    ...call(gateway, 'depositETH(address,address,uint16)', pool, to, 0),
    value,
  }),
  'Withdraw 1 ETH from Aave V3 Gateway': (to, amount) =>
    call(gateway, 'withdrawETH(address,uint256,address)', pool, amount, to),
  'Supply 100 USDC to Morpho': (to, amount) =>
    morpho('supply', 'uint256,address,bytes', amount, 0n, to, '0x'),
  'Repay 100 USDC to Morpho': (to, amount) =>
    morpho('repay', 'uint256,address,bytes', amount, 0n, to, '0x'),
  'Withdraw 100 USDC from Morpho': (to, amount) =>
    morpho('withdraw', 'uint256,address,address', amount, 0n, me, to),
  'Borrow 100 USDC from Morpho, which creates debt': (to, amount) =>
    morpho('borrow', 'uint256,address,address', amount, 0n, me, to),
  'Supply 1 WETH to Morpho as collateral': (to, amount) =>
    morpho('supplyCollateral', 'address,bytes', amount, to, '0x'),
  'Withdraw 1 WETH of collateral from Morpho': (to, amount) =>
    morpho('withdrawCollateral', 'address,address', amount, me, to),
}

test.each(Object.entries(requests))('%s, and a changed term is caught', (label, request) => {
  const honest = { recipient: me, amount: label.includes('USDC') ? dollars : ether }
  const build = ({ recipient, amount }) => request(recipient, amount)
  expect(reading(build(honest))).toEqual([label])
  expectTamperingCaught({ build, honest, label })
})

test('Lido stakes the value, and a changed amount is caught', () => {
  const build = ({ amount }) => ({ ...call(stEth, 'submit(address)', zeroAddress), value: amount })
  const label = 'Stake 1 ETH with Lido'
  expect(reading(build({ amount: ether }))).toEqual([label])
  expectTamperingCaught({ build, honest: { amount: ether }, label })
})

test('a whole balance and a count of shares are not read as amounts of the token', () => {
  expect(reading(aaveWithdraw(me, maxUint256))).toEqual(['Withdraw all the USDC from Aave V3'])
  expect(reading(morpho('repay', 'uint256,address,bytes', 0n, 5n, me, '0x'))).toEqual([
    'Repay 5 shares of USDC to Morpho',
  ])
})

test.each([
  ["Aave's credit delegation", call(usdc, 'approveDelegation(address,uint256)', stranger, 1n)],
  ["Morpho's authorisation", call(blue, 'setAuthorization(address,bool)', stranger, true)],
  [
    "Morpho's signed authorisation",
    signed(
      { verifyingContract: blue },
      {
        Authorization:
          'address authorizer,address authorized,bool isAuthorized,uint256 nonce,uint256 deadline',
      },
      { authorizer: me, authorized: stranger, isAuthorized: true, nonce: 0, deadline: soon },
    ),
  ],
])('%s is serious', (_name, request) => {
  expect(reading(request)).toContain('serious handsOverControl')
})
