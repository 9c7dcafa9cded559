import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { Deck } from '../deck.ts'
import { blankTape } from '../tape.ts'
import { playExchanges } from './play-exchanges.ts'

const day = 86_400
const now = Math.floor(Date.now() / 1000)
const before = now - 365 * day
const iso = (seconds) => new Date(seconds * 1000).toISOString()
const word = (number) => number.toString(16).padStart(64, '0')
const [one, other] = [randomUUID(), randomUUID()]
const [oneHash, otherHash] = [`0x${'ab'.repeat(32)}`, `0x${'cd'.repeat(32)}`]

const post = (json) => ({ method: 'POST', path: '/orders', json })
const ok = (json) => ({ status: 200, json })

function player(exchanges, { args = [], given = [] } = {}) {
  const taped = exchanges.map(([request, response]) => ({
    ...{ endpoint: 'API', askedAt: iso(before), request, response },
  }))
  const deck = new Deck({}, { ...blankTape(), vendors: { keys: [], exchanges: taped } })
  const { play, close } = playExchanges(deck, {
    inArguments: (value) => args.includes(value),
    isGiven: (value) => given.includes(value),
  })
  return {
    play: (request) => play('API', request),
    close,
    misfits: deck.misfits,
    doubts: deck.doubts,
  }
}

const fits = (taped, live, origins?) => !!player([[post(taped), ok({})]], origins).play(post(live))

test.each([
  ['keys in another order', { a: 1, b: 2 }, { b: 2, a: 1 }],
  ['a deadline', { validTo: before + 600 }, { validTo: now + 601 }],
  ['milliseconds', { t: `${before}123` }, { t: `${now}456` }],
  ['nanoseconds', { t: BigInt(before) * 10n ** 9n }, { t: BigInt(now) * 10n ** 9n }],
  ["the chain's clock", { t: before + 60 }, { t: before + 2 }],
  ['a date', { from: iso(before - day).slice(0, 10) }, { from: iso(now - day).slice(0, 10) }],
  ['a time in a query', { q: `since "${iso(before)}"` }, { q: `since "${iso(now)}"` }],
  ['a deadline in calldata', { d: `0x12345678${word(before)}` }, { d: `0x12345678${word(now)}` }],
  ['a UUID', { ref: `order-${one}` }, { ref: `order-${other}` }],
  ['a salt', { salt: 12345678901 }, { salt: 98765432 }],
  ["a call's id", { jsonrpc: '2.0', id: 1 }, { jsonrpc: '2.0', id: 7 }],
  ['a hash that the model passed on', { tx: oneHash }, { tx: otherHash }, { args: [otherHash] }],
])('a request fits in spite of %s', (_, taped, live, origins?) => {
  expect(fits(taped, live, origins)).toBe(true)
})

test.each([
  ['an amount that looks like a time', { amount: `${before}` }, { amount: `${now}` }],
  ['a deadline made longer', { validTo: before + 600 }, { validTo: now + day }],
  ['a recipient', { to: oneHash.slice(0, 42) }, { to: otherHash.slice(0, 42) }],
  ['an amount in calldata', { d: `0x12345678${word(5)}` }, { d: `0x12345678${word(6)}` }],
  ['a number for a string', { a: '1' }, { a: 1 }],
  ['one more field', { a: 1 }, { a: 1, b: [] }],
  ['a counted nonce', { nonce: 5 }, { nonce: 6 }],
  ['a hash that the App made', { appData: oneHash }, { appData: otherHash }],
  ['another customer than was asked for', { id: one }, { id: other }, { args: [one] }],
  ["another of the vendor's ids", { id: one }, { id: other }, { given: [other] }],
])('a request does not fit with %s', (_, taped, live, origins?) => {
  expect(fits(taped, live, origins)).toBe(false)
})

test('a misfit shows only what parts it from the nearest request', () => {
  const { play, misfits } = player([
    [{ method: 'GET', path: '/chains' }, ok({})],
    [post({ at: before, to: 'Ann', amount: 5 }), ok({})],
  ])
  expect(play(post({ at: now, to: 'Bob', amount: 5 }))).toBeUndefined()
  expect(misfits).toEqual([
    {
      what: 'The App asked API for POST /orders, with a request that the vendor was never asked.',
      difference: '- json.to: "Ann"\n+ json.to: "Bob"',
    },
  ])
})

test('a read gets its answers in order and then the last again, but an order is placed once', () => {
  const read = { method: 'GET', path: '/status' }
  const { play, misfits } = player([
    [post({}), ok('placed')],
    [read, ok('pending')],
    [read, ok('done')],
  ])
  const answers = [read, read, read, post({}), post({})].map((request) => play(request)?.json)
  expect(answers).toEqual(['pending', 'done', 'done', 'placed', undefined])
  expect(misfits[0].what).toContain('POST /orders again')
})

test('a quote is as fresh as it was, unless it is signed, and repeats the id that was sent', () => {
  const lasting = { amount: before, listedAt: before - 30 * day }
  const quote = { ...lasting, ref: one, expiry: `${before + 60}`, updatedAt: iso(before - 5) }
  const answer = (json) => player([[post({ one }), ok(json)]]).play(post({ one: other })).json
  const { expiry, updatedAt, ...rest } = answer(quote)
  const secondsLeft = (time) => Math.round((time - Date.now() / 1000) / 5) * 5
  expect([expiry, Date.parse(updatedAt) / 1000].map(secondsLeft)).toEqual([60, -5])
  expect(rest).toEqual({ ...lasting, ref: other })
  expect(answer({ ...quote, signature: oneHash }).expiry).toBe(quote.expiry)
})

test('a request that is no longer made is named, but a read may be polled less often', () => {
  const [screen, status] = ['/screen', '/status'].map((path) => ({ method: 'GET', path }))
  const taped = [screen, post({}), post({}), status, status].map((request) => [request, ok({})])
  const { play, close, doubts } = player(taped)
  for (const request of [post({}), status]) play(request)
  close()
  expect(doubts.map(({ what }) => what)).toEqual([
    'The App did not ask API for GET /screen, as it does on the tape.',
    'The App did not ask API for POST /orders, as it does on the tape.',
  ])
})
