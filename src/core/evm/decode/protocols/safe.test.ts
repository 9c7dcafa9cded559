import { createRequire } from 'node:module'
import { concat, encodeFunctionData, encodePacked, size, zeroAddress } from 'viem'
import { describe, expect, test } from 'vitest'
import { describeIntent } from '../describe-intent.ts'
import { headlineOf } from '../headline.ts'
import {
  approve,
  call,
  me,
  mystery,
  pay,
  review,
  router,
  soon,
  stranger,
  transfer,
  usdc,
  weth,
} from '../testing/requests.ts'
import { expectTamperingCaught, signed } from '../testing/tampering.ts'

const abiOf = (path) =>
  createRequire(import.meta.url)(
    `@safe-global/safe-smart-account/build/artifacts/contracts/${path}`,
  ).abi
const safeAbi = abiOf('Safe.sol/Safe.json')
const multiSendAbi = abiOf('libraries/MultiSend.sol/MultiSend.json')
const safe = mystery

const safeTx = ({ to, value, data, operation = 0 }, refund = {}) => ({
  to,
  value,
  data,
  operation,
  safeTxGas: 0n,
  baseGas: 0n,
  gasPrice: 0n,
  gasToken: zeroAddress,
  refundReceiver: zeroAddress,
  ...refund,
})
const onSafe = (functionName, ...args) => ({
  ...pay(safe, 0n),
  data: encodeFunctionData({ abi: safeAbi, functionName, args }),
})
const fields = safeAbi
  .find(({ name }) => name === 'getTransactionHash')
  .inputs.map(({ type, name }) => `${type} ${name.replace('_', '')}`)
const asCall = (...parts: [unknown]) =>
  onSafe('execTransaction', ...Object.values(safeTx(...(parts as [never]))), '0x')
const asMessage = (...parts: [unknown]) =>
  signed(
    { chainId: 1, verifyingContract: safe },
    { SafeTx: fields },
    { ...safeTx(...(parts as [never])), nonce: 7n },
  )

function batch(calls, { to = '0x38869bf66a61cF6bDB996A6aE40D5853Fd43B526', cut = 0 } = {}) {
  const packed = concat(
    calls.map(({ operation = 0, to, value, data }) =>
      encodePacked(
        ['uint8', 'address', 'uint256', 'uint256', 'bytes'],
        [operation, to, value, BigInt(size(data)), data],
      ),
    ),
  )
  const args = [packed.slice(0, packed.length - 2 * cut)]
  return {
    to,
    value: 0n,
    operation: 1,
    data: encodeFunctionData({ abi: multiSendAbi, functionName: 'multiSend', args }),
  }
}

function read(payload) {
  const { intents, words, risks } = review([payload])
  return {
    headline: headlineOf(intents.flat(), words),
    sentences: intents.flat().map((intent) => describeIntent(intent, words)),
    serious: risks.filter(({ level }) => level === 'serious').map(({ text }) => text),
  }
}

describe.for([
  ['execTransaction', asCall],
  ['SafeTx', asMessage],
])('%s', ([, wrap]: [string, (inner, refund?) => unknown]) => {
  test('reads its inner call as the Safe’s own', () => {
    expect(read(wrap(transfer(stranger)))).toMatchObject({
      sentences: ['Have Safe 0x8888…8888 send 5 USDC to 0x2222…2222'],
      serious: [],
    })
    expect(read(wrap(pay(me, 10n ** 18n))).sentences).toEqual([
      'Have Safe 0x8888…8888 send 1 ETH to your account',
    ])
  })

  test('a changed recipient, amount or minimum inside a MultiSend is caught', () => {
    const name = 'swapExactTokensForTokens(uint256,uint256,address[],address,uint256)'
    expectTamperingCaught({
      label: 'Swap 100 USDC for WETH',
      honest: { recipient: safe, amount: 100_000_000n, minimum: 10n ** 16n },
      build: ({ recipient, amount, minimum }) =>
        wrap(
          batch([
            approve(amount),
            call(router, name, amount, minimum, [usdc, weth], recipient, soon),
          ]),
        ),
    })
  })

  test.for([
    ['to any other contract', batch([transfer(stranger)], { to: router })],
    ['inside a MultiSend', batch([transfer(stranger), { ...transfer(me), operation: 1 }])],
    ['whose batch is cut short', batch([transfer(stranger)], { cut: 1 })],
  ])('a delegatecall %s is serious, and leads the headline', ([, inner]) => {
    const { headline, serious } = read(wrap(inner))
    expect(headline).toMatch(/^Have Safe 0x8888…8888 run the code of .*a delegatecall/)
    expect(serious.join()).toMatch(/delegatecall/i)
  })

  test.for([
    [onSafe('addOwnerWithThreshold', stranger, 1n), 'add the owner 0x2222…2222'],
    [onSafe('removeOwner', stranger, me, 2n), 'remove the owner your account'],
    [onSafe('swapOwner', router, me, stranger), 'add the owner 0x2222…2222'],
    [onSafe('changeThreshold', 1n), 'require 1 signature from now on'],
    [onSafe('enableModule', stranger), 'no signatures needed, to the module 0x2222…2222'],
    [onSafe('disableModule', router, stranger), 'remove the module 0x2222…2222'],
    [onSafe('setGuard', zeroAddress), 'remove the transaction guard'],
    [onSafe('setModuleGuard', stranger), 'set the module guard to 0x2222…2222'],
    [onSafe('setFallbackHandler', stranger), 'set the fallback handler to 0x2222…2222'],
  ])('change of control %# is serious, even behind a payment', ([change, words]) => {
    const { headline, serious } = read(wrap(batch([transfer(stranger), change])))
    expect(headline).toContain(words)
    expect(serious).not.toEqual([])
  })

  test('the newest MultiSend takes the zero address for the Safe', () => {
    const change = { ...onSafe('changeThreshold', 1n), to: zeroAddress }
    const inner = batch([change], { to: '0x218543288004CD07832472D464648173c77D7eB7' })
    expect(read(wrap(inner)).headline).toContain('require 1 signature')
  })

  test('a gas refund is a payment, even with no gas stated', () => {
    const refund = { gasPrice: 10n ** 6n, gasToken: usdc, refundReceiver: stranger }
    const { sentences, serious } = read(wrap(transfer(stranger), refund))
    expect(sentences[1]).toContain('pay up to 40,000 USDC to 0x2222…2222 as a gas refund')
    expect(serious.join()).toContain('40,000 USDC')
  })
})

test('value that goes with execTransaction is a payment to the Safe', () => {
  const { sentences } = read({ ...asCall(pay(stranger, 10n ** 18n)), value: 10n ** 18n })
  expect(sentences[1]).toBe('Send 1 ETH to 0x8888…8888')
})

test('a message that only borrows the name SafeTx is not read as one', () => {
  const message = { ...safeTx(transfer(stranger)), nonce: 7n, extra: 1n }
  const domain = { chainId: 1, verifyingContract: safe }
  const { headline } = read(signed(domain, { SafeTx: [...fields, 'uint256 extra'] }, message))
  expect(headline).toBe('Sign a message of type SafeTx')
})
