import fc from 'fast-check'
import { getAddress } from 'viem'
import { expect } from 'vitest'
import { readTypedData } from '../../messages/typed-data.ts'
import { describeIntent } from '../describe-intent.ts'
import { isOpaque } from '../intent.ts'
import { me, review } from './requests.ts'

/** A typed-data request from `me`. Fields are given as in Solidity: `{ Order: 'address to,uint256 amount' }`. */
export function signed(domain, structs, message, chainId = 1) {
  const field = (text) => {
    const [type, name] = text.trim().split(' ')
    return { name, type }
  }
  const types = Object.fromEntries(
    Object.entries(structs).map(([name, fields]) => [name, `${fields}`.split(',').map(field)]),
  )
  const read = readTypedData({ types, primaryType: Object.keys(types)[0], domain, message })
  if ('problem' in read) throw new Error(read.problem)
  return { kind: 'typed-data', chainId, from: me, json: read.json }
}

const strangers = fc
  .bigInt(2n ** 152n, 2n ** 160n - 1n)
  .map((number) => getAddress(`0x${number.toString(16).padStart(40, '0')}`))
  .filter((address) => address !== me)

/**
 * Holds that the honest request is in words with no serious risk, and that each change to one of its
 * terms raises one. `honest` has whichever of `recipient`, `amount` and `minimum` the request has,
 * and `label` states the honest amount. Other options go to `review`.
 */
export function expectTamperingCaught({ build, honest, label, ...options }) {
  const reviewOf = (terms) => {
    const payloads = [build(terms)].flat()
    const labels = payloads.map((_, index) => (index === payloads.length - 1 ? label : undefined))
    const { intents, risks } = review(payloads, { labels, ...options })
    return { intents, serious: risks.filter(({ level }) => level === 'serious') }
  }
  const { intents, serious } = reviewOf(honest)
  expect(intents.flat().filter(isOpaque)).toEqual([])
  expect(serious).toEqual([])

  const changes = {
    recipient: strangers,
    amount: fc.bigInt(2n, 1000n).map((times) => honest.amount * times),
    minimum: fc.constantFrom(0n, 1n),
  }
  for (const [term, values] of Object.entries(changes)) {
    if (!(term in honest)) continue
    const isCaught = (value) => {
      expect(reviewOf({ ...honest, [term]: value }).serious, `a changed ${term}`).not.toEqual([])
    }
    fc.assert(fc.property<[unknown]>(values, isCaught), { seed: 12, numRuns: 12 })
  }
}

/** A request's sentences, and then the level and rule of each warning. */
export function reading(payload, options = {}) {
  const { intents, words, risks } = review([payload], options)
  return [
    ...intents.flat().map((intent) => describeIntent(intent, words)),
    ...risks.flatMap(({ level, rule }) => (level === 'unchecked' ? [] : `${level} ${rule}`)),
  ]
}
