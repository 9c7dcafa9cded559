import fc from 'fast-check'
import { expect, test } from 'vitest'
import { indentJson } from './indent-json.ts'
import { parseJson, stringifyJson } from './json.ts'
import { amountSchema } from './schemas.ts'

const seeded = { seed: 1, numRuns: 200 }
const integer = fc
  .oneof(fc.bigInt(-(2n ** 256n), 2n ** 256n), fc.bigInt(2n ** 53n - 5n, 2n ** 53n + 5n))
  .map(String)
const fraction = fc
  .tuple(fc.nat(999), fc.bigInt(10n ** 18n, 10n ** 30n))
  .map(([whole, rest]) => `${whole}.${rest}1`)
const place = fc.constantFrom('#', '[#]', '[1,\n\t#]', '{"a": #}', '{"a":[{"b":#}],"c":"x"}')

test('every digit survives reading, writing and indenting, wherever the number stands', () => {
  fc.assert(
    fc.property(fc.oneof(integer, fraction, fc.constant('1e400')), place, (digits, place) => {
      const text = place.replace('#', digits)
      const compact = text.replace(/\s/g, '')
      expect(stringifyJson(parseJson(text))).toBe(compact)
      expect(indentJson(text).replace(/\s/g, '')).toBe(compact)
    }),
    seeded,
  )
})

test('a large integer changes nothing about the values beside it', () => {
  fc.assert(
    fc.property(
      fc.json({ maxDepth: 2 }).filter((text) => !/(?<![\d.])\d{16}/.test(text)),
      (text) => {
        expect(parseJson(`[${text},${2n ** 64n}]`)).toEqual([JSON.parse(text), 2n ** 64n])
      },
    ),
    seeded,
  )
})

test('a long fraction is not rounded into an amount', () => {
  expect(amountSchema.safeParse(parseJson('1.00000000000000000001')).success).toBe(false)
})

test('a repeated key is still JSON, and prose is not', () => {
  expect(indentJson(`{"a":1,"a":${2n ** 64n}}`)).toBe(`{\n  "a": 1,\n  "a": ${2n ** 64n}\n}`)
  expect(indentJson('Done')).toBeUndefined()
})

test('indenting agrees with the platform, however the text was spaced', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom(0, 1, '\t'), (value, spacing) => {
      expect(indentJson(JSON.stringify(value, null, spacing))).toBe(JSON.stringify(value, null, 2))
    }),
    seeded,
  )
  expect(indentJson(String.raw`"\u6b8b \u202e \\u6b8b"`)).toBe(String.raw`"残 \u202e \\u6b8b"`)
})

test('JSON that would explode is left as it was sent', () => {
  expect(indentJson(`${'['.repeat(3000)}${'1,'.repeat(1e6)}1${']'.repeat(3000)}`)).toBeUndefined()
  const digits = '9'.repeat(1e6)
  expect(typeof parseJson(digits)).not.toBe('bigint')
  expect(stringifyJson(parseJson(digits)) === digits).toBe(true)
})
