import { getAddress, keccak256, slice, stringToHex, toHex } from 'viem'
import { describe, expect, test } from 'vitest'
import { shortHex } from '../../base/format.ts'
import { looksAlike } from '../../base/look-alike.ts'
import { permit2 } from '../../evm/decode/contract-facts.ts'
import { describeIntent } from '../../evm/decode/describe-intent.ts'
import * as request from '../../evm/decode/testing/requests.ts'
import { emptyThread } from '../../thread/thread.ts'
import { acquaintancesOf } from '../acquaintances.ts'

const { approve, call, facts, me, mystery, nft, pay, review, router, transfer } = request
const { stranger, vault, weth } = request

const random = (seed) => getAddress(slice(keccak256(toHex(seed)), 12))
const imitate = (address, seed = 99) =>
  getAddress(`${address.slice(0, 6)}${random(seed).slice(6, 38)}${address.slice(38)}`.toLowerCase())
const alice = random(1)
const mallory = imitate(alice)
const people = Object.fromEntries([alice, mallory].map((one) => [one, { code: 'none' }]))

function reviewAfter({ landed = [], said = '', sender = 'user' }, ...payloads) {
  const turns = new Map([['1', { entries: [{ type: 'message', sender, text: said }] }]])
  const acquaintances = acquaintancesOf({ ...emptyThread, turns }, landed)
  return review(payloads, { facts: { ...facts, ...people }, acquaintances })
}
const risksOf = (...given) =>
  reviewAfter(...given).risks.flatMap(({ level, text }) => (level === 'serious' ? text : []))

describe('an imitation is a serious risk', () => {
  test('of a payee, with both written out', () => {
    expect(risksOf({ landed: [transfer(alice)] }, pay(mallory, 1n))).toEqual([
      `The recipient only looks like one that you paid before. Compare it: ${mallory} is not ${alice}.`,
    ])
  })

  test.each([
    [
      'of what the user wrote',
      { said: `Pay ${alice.toLowerCase()}.` },
      transfer(mallory),
      /you wrote/,
    ],
    ['of the account', {}, transfer(imitate(me)), /your own account/],
    [
      'of a spender',
      { landed: [approve(1n, mystery)] },
      approve(1n, imitate(mystery)),
      /^The spender.*approved before/,
    ],
    [
      'that the user pasted',
      { landed: [transfer(alice)], said: mallory },
      transfer(mallory),
      /paid before/,
    ],
    [
      'that was paid once',
      { landed: [transfer(alice), transfer(mallory)] },
      transfer(mallory),
      /paid before/,
    ],
    [
      'that was paid first',
      { landed: [transfer(mallory)], said: alice },
      transfer(mallory),
      /you wrote/,
    ],
  ])('%s', (_, past, payload, text) => {
    expect(risksOf(past, payload)).toEqual([expect.stringMatching(text)])
  })

  test.each([
    ['the original', { landed: [transfer(alice), transfer(mallory)] }, transfer(alice)],
    ['a revoked spender', { landed: [approve(1n, mystery)] }, approve(0n, imitate(mystery))],
    ["a likeness of the App's own words", { said: mallory, sender: 'agent' }, transfer(alice)],
    ['a new payee', { landed: [transfer(alice)] }, transfer(stranger)],
  ])('but not %s', (_, past, payload) => {
    expect(risksOf(past, payload)).toEqual([])
  })
})

test('a typo that the App wrote in lower case is a risk, and its correction is none', () => {
  const right = '0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed'
  const typo = '0x5aAeb6503F3E94C9b9A09f33669435E7Ef1BeAed'
  expect(risksOf({ said: typo }, transfer(getAddress(typo)))).toEqual([
    expect.stringContaining('you wrote with a wrong checksum'),
  ])
  expect(risksOf({ said: `${typo}, I mean ${right}` }, transfer(right))).toEqual([])
})

test('unrelated addresses do not look alike, even with a chosen start', () => {
  const all = Array.from({ length: 100 }, (_, seed) => `0x00000000${random(seed).slice(10)}`)
  expect(all.filter((a) => all.some((b) => looksAlike(a, b)))).toEqual([])
})

test('no two addresses shorten alike, wherever they differ', () => {
  const base = alice.toLowerCase()
  const variants = [...base.slice(2)].map(
    (digit, at) => base.slice(0, at + 2) + (digit === '0' ? '1' : '0') + base.slice(at + 3),
  )
  for (const crowd of [[base, ...variants], ...variants.map((one) => [base, one])])
    expect(new Set(crowd.map((one) => shortHex(one, crowd))).size).toBe(crowd.length)
  expect(shortHex(alice, [base, stranger])).toBe(shortHex(alice))

  const { intents, words } = review([transfer(alice), transfer(mallory)])
  expect(intents.flat().map((one) => describeIntent(one, words))).toEqual(
    [alice, mallory].map((one) => `Send 5 USDC to ${one.slice(0, 10)}…${one.slice(-4)}`),
  )
})

describe('tokens sent to a contract', () => {
  test.each([
    [weth, /straight to the WETH contract.*lost/],
    [vault, /straight to the sUSDC vault.*lost/],
    [nft, /straight to the APES contract.*lost/],
    [router, /straight to Uniswap V2 Router.*lost/],
    [permit2, /straight to Permit2.*lost/],
  ])('are at risk in %s', (to, text) => {
    expect(risksOf({}, transfer(to))).toEqual([expect.stringMatching(text)])
  })

  test('are fine in a smart account, as is the native coin in WETH', () => {
    expect(reviewAfter({}, transfer(mystery), pay(weth, 1n)).risks).toEqual([])
  })

  test('are not called safe when the payee could not be read', () => {
    expect(review([transfer(alice)]).risks).toMatchObject([
      { level: 'unchecked', rule: 'sentToWrongContract' },
    ])
  })
})

test('a note to a person is no risk, and a call to one says where its value goes', () => {
  const cent = 10n ** 16n
  expect(risksOf({}, { ...pay(alice, cent), data: stringToHex('invoice 1042') })).toEqual([])
  expect(risksOf({}, { ...call(alice, 'deposit()'), value: cent })).toEqual([
    expect.stringContaining('will pay 0.01 ETH to that address, and do nothing else'),
  ])
})
