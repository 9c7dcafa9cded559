import {
  concat,
  encodeAbiParameters,
  keccak256,
  maxUint256,
  parseAbiParameters,
  recoverAddress,
  stringToHex,
} from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { expect, test } from 'vitest'
import { personalText } from '../../base/message-text.ts'
import { permit2 } from '../decode/contract-facts.ts'
import { describeIntent } from '../decode/describe-intent.ts'
import { me, review, router, soon, usdc } from '../decode/testing/requests.ts'
import { parseTypedData, readTypedData, typedDataHashes } from './typed-data.ts'

const fields = (list) =>
  list.split(',').map((field) => ({ type: field.split(' ')[0], name: field.split(' ')[1] }))
const hashOf = (text) => keccak256(stringToHex(text))
const struct = (type, layout, values) =>
  keccak256(encodeAbiParameters(parseAbiParameters(`bytes32,${layout}`), [hashOf(type), ...values]))

// Worked out from the EIP, without viem's typed-data code.
const digestWith = (domainHash) =>
  keccak256(
    concat(['0x1901', domainHash, struct('Order(uint256 amount)', 'uint256', [maxUint256])]),
  )
const onBase = digestWith(
  struct('EIP712Domain(string name,uint256 chainId)', 'bytes32,uint256', [hashOf('Shop'), 8453n]),
)
const onAnyChain = digestWith(struct('EIP712Domain(string name)', 'bytes32', [hashOf('Shop')]))
const reordered = digestWith(
  struct('EIP712Domain(uint256 chainId,string name)', 'uint256,bytes32', [8453n, hashOf('Shop')]),
)

const order = (chainId, domainType?, amount = maxUint256) => ({
  domain: { name: 'Shop', chainId },
  types: {
    Order: fields('uint256 amount'),
    ...(domainType && { EIP712Domain: fields(domainType) }),
  },
  primaryType: 'Order',
  message: { amount, note: 'Not signed' },
})

test.each([
  [8453, undefined, onBase],
  ['8453', undefined, onBase],
  ['0x2105', undefined, onBase],
  ['0x2105', 'string name,uint256 chainId', onBase],
  [undefined, undefined, onAnyChain],
  [null, undefined, onAnyChain],
  [8453, 'string name', onAnyChain],
  [8453, 'uint256 chainId,string name', reordered],
])(
  'a chain id of %j with domain type %j signs the right digest',
  async (chainId, domainType, hash) => {
    const typedData = parseTypedData(readTypedData(order(chainId, domainType)).json)
    const account = privateKeyToAccount(generatePrivateKey())
    expect(typedDataHashes(typedData).digest).toBe(hash)
    expect(await recoverAddress({ hash, signature: await account.signTypedData(typedData) })).toBe(
      account.address,
    )
    expect(typedData.message).toEqual({ amount: `${maxUint256}` })
  },
)

test.each([1e21, 1.5, '1e6', undefined, -1, maxUint256 + 1n])(
  'an amount of %s cannot be signed',
  (amount) => {
    expect(readTypedData({ ...order(1), message: { amount } })).toHaveProperty('problem')
  },
)

function read(typedData) {
  const { intents, words, risks } = review([
    { kind: 'typed-data', chainId: 1, from: me, ...readTypedData(typedData) },
  ])
  return [
    ...intents[0].map((intent) => describeIntent(intent, words)),
    ...risks.map(({ rule }) => rule),
  ]
}

test('puts permits into words', () => {
  const permit = {
    domain: { chainId: 1, verifyingContract: usdc },
    types: {
      Permit: fields('address owner,address spender,uint256 value,uint256 nonce,uint256 deadline'),
    },
    primaryType: 'Permit',
    message: { owner: me, spender: router, value: 100_000_000, nonce: 0, deadline: soon },
  }
  expect(read(permit)).toEqual([
    expect.stringMatching(
      /^Allow Uniswap V2 Router to spend 100 USDC, if it claims that by .*202[67]/,
    ),
  ])
  expect(read({ ...permit, domain: { ...permit.domain, chainId: 10 } })).toContain(
    'otherSignerOrChain',
  )
  expect(
    read({
      domain: { verifyingContract: permit2 },
      types: {
        PermitBatch: fields('Details[] details,address spender,uint256 sigDeadline'),
        Details: fields('address token,uint160 amount,uint48 expiration,uint48 nonce'),
      },
      primaryType: 'PermitBatch',
      message: {
        details: [{ token: usdc, amount: 2n ** 160n - 1n, expiration: 2 ** 48 - 1, nonce: 0 }],
        spender: router,
        sigDeadline: soon,
      },
    }),
  ).toEqual([
    'Allow Uniswap V2 Router to spend all your USDC, forever',
    'unlimitedApproval',
    'badDeadline',
  ])
})

test('a message cannot hide or reorder its own text', () => {
  expect(personalText(stringToHex('Pay\u202e 1\n日本'))).toBe('Pay\\u{202e} 1\n日本')
})

test('a message that we cannot put into words is not shown as free of risk', () => {
  expect(read(order(1))).toEqual(['Sign a message of type Order', 'unreadable', 'unsignedFields'])
})

test('a signed transfer that never expires is a risk', () => {
  expect(
    read({
      domain: { verifyingContract: usdc },
      types: { Transfer: fields('address from,address to,uint256 value,uint256 validBefore') },
      primaryType: 'Transfer',
      message: { from: me, to: router, value: 1, validBefore: maxUint256 },
    }),
  ).toContain('badDeadline')
})

test.each([
  [2 ** 48 - 1, soon, 'serious', /^The allowance never expires.* Only the signature does: .* by /],
  [soon, maxUint256, 'caution', /^The signature never expires, but its allowance ends on /],
  [2 ** 48 - 1, maxUint256, 'serious', /^This permit never expires/],
])(
  'Permit2 says which of its two clocks lasts (case %#)',
  (expiration, sigDeadline, level, text) => {
    const typedData = readTypedData({
      domain: { verifyingContract: permit2 },
      types: {
        PermitSingle: fields('Details details,address spender,uint256 sigDeadline'),
        Details: fields('address token,uint160 amount,uint48 expiration,uint48 nonce'),
      },
      primaryType: 'PermitSingle',
      message: {
        details: { token: usdc, amount: 1, expiration, nonce: 0 },
        spender: router,
        sigDeadline,
      },
    })
    const { risks } = review([{ kind: 'typed-data', chainId: 1, from: me, ...typedData }])
    expect(risks.filter(({ rule }) => rule === 'badDeadline')).toMatchObject([
      { level, text: expect.stringMatching(text) },
    ])
  },
)
