import { pad as padHex, zeroAddress, zeroHash } from 'viem'
import { describe, expect, test } from 'vitest'
import { call, facts, me, soon, stranger, usdc } from '../testing/requests.ts'
import { expectTamperingCaught, reading } from '../testing/tampering.ts'

const spokePool = '0x5c7BCd6E7De5423a257D81B442095A1a6ced35C5'
const messenger = '0x28b5a0e9C621a5BadaA536219b3a228C8168cf5d'
const baseUsdc = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
const pad = (address) => padHex(address.toLowerCase())
const honest = { recipient: me, amount: 100_000_000n, minimum: 99_950_000n }
const label = 'Bridge 100 USDC to Base'

describe.each([
  ['depositV3', 'address', (address) => address],
  ['deposit', 'bytes32', pad],
])('Across %s', (name, id, asId) => {
  const deposit = (changes = {}) => {
    const plain = { depositor: me, chain: 8453n, message: '0x', output: baseUsdc }
    const terms = { ...honest, ...plain, ...changes }
    return call(
      spokePool,
      `${name}(${id},${id},${id},${id},uint256,uint256,uint256,${id},uint32,uint32,uint32,bytes)`,
      ...[terms.depositor, terms.recipient, usdc, terms.output].map((one) => asId(one)),
      ...[terms.amount, terms.minimum, terms.chain, asId(zeroAddress), 0, Number(soon), 0],
      terms.message,
    )
  }

  test('says where the money goes', () => {
    expect(reading(deposit())).toEqual([
      'Bridge 100 USDC to Chain 8453 through Across, where your account receives at least 99.95 USDC',
    ])
  })
  test('a changed term is caught', () => expectTamperingCaught({ build: deposit, honest, label }))
  test('another depositor, who could redirect it, is serious', () => {
    expect(reading(deposit({ depositor: stranger }))).toContain('serious handsOverControl')
  })
  test('a message is shown as unread', () => {
    expect(reading(deposit({ message: '0x01' }))).toContain('caution partlyRead')
  })
  test('an output token that we do not know is not given a name', () => {
    expect(reading(deposit({ output: stranger }))[0]).toContain('99,950,000 base units of token')
  })
  test("the account's address is not the account on Solana", () => {
    expect(reading(deposit({ chain: 34268394551451n }))).toContain('serious outputToSomeoneElse')
  })
})

describe('CCTP', () => {
  const burn = 'uint256,uint32,bytes32,address'
  const v1 = ({ recipient = me, amount = honest.amount, domain = 6 }) =>
    call(messenger, `depositForBurn(${burn})`, amount, domain, pad(recipient), usdc)
  const v2 = (changes, ...hook) => {
    const { amount, recipient, minimum, caller } = { ...honest, caller: zeroHash, ...changes }
    const signature = hook.length
      ? `depositForBurnWithHook(${burn},bytes32,uint256,uint32,bytes)`
      : `depositForBurn(${burn},bytes32,uint256,uint32)`
    const maxFee = honest.amount - minimum
    return call(
      messenger,
      signature,
      amount,
      6,
      pad(recipient),
      usdc,
      caller,
      maxFee,
      1000,
      ...hook,
    )
  }

  test('takes the largest fee off what arrives', () => {
    expect(reading(v2({}))).toEqual([
      'Bridge 100 USDC to Chain 8453 through Circle CCTP, where your account receives at least 99.95 USDC',
    ])
  })
  test('a changed term is caught', () => {
    expectTamperingCaught({ build: v1, honest: { recipient: me, amount: honest.amount }, label })
    expectTamperingCaught({ build: (terms) => v2(terms), honest, label })
  })
  test.each([
    [1, 3, 'Chain 42161'],
    [11155111, 6, 'Chain 84532'],
    [1, 5, 'Solana'],
    [1, 99, 'CCTP domain 99'],
  ])('from chain %i, domain %i is %s', (chainId, domain, name) => {
    expect(reading({ ...v1({ domain }), chainId })[0]).toContain(`to ${name} through`)
  })
  test('a hook is shown as unread, and a sole finisher is serious', () => {
    expect(reading(v2({}, '0x01'))).toContain('caution partlyRead')
    expect(reading(v2({ caller: pad(stranger) }))).toContain('serious handsOverControl')
  })
  test('at another address it is read, unnamed and with a caution', () => {
    const [sentence, ...risks] = reading(
      { ...v1({}), to: stranger },
      { facts: { ...facts, [stranger]: { code: 'contract' } } },
    )
    expect(sentence).toContain('through 0x2222…2222')
    expect(risks).toEqual(['caution unknownMiddleman'])
  })
})
