import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SecretFilter } from './secret-filter.ts'

function knowing(...values) {
  const filter = new SecretFilter({})
  filter.learn(values)
  return filter
}

test('JSON stays JSON, whatever the secret, and keeps every other digit', () => {
  const secrets = fc.string({ minLength: 3 }).map((rest) => `K${rest}Z`)
  fc.assert(
    fc.property(secrets, (secret) => {
      const around = (text) =>
        `{"wei":${2n ** 99n}, "said":${JSON.stringify([`« ${text} »`, { [text]: 1 }])}}`
      expect(knowing(secret).answer(around(secret))).toBe(around('[redacted]'))
    }),
    { seed: 1 },
  )
})

test.each([
  ['12345678', '{"id":12345678,"wei":9123456789}', '{"id":"[redacted]","wei":9123456789}'],
  ['read', '{"status":"ready","key":"read"}', '{"status":"ready","key":"[redacted]"}'],
  ['abcd/efgh', '"\\u0061bcd\\/efgh"', '"[redacted]"'],
  ['ab/cd+ef!', '"ab%2fcd%2bef%21 YWIvY2QrZWYh"', '"[redacted] [redacted]"'],
  ['a b/c"defg', '"?key=a%20b/c%22defg"', '"?key=[redacted]"'],
])('%s is taken out of %s', (secret, answer, expected) => {
  expect(knowing(secret).answer(answer)).toBe(expected)
})

test('a value of several lines is taken out of each line of output', () => {
  expect(knowing('first-line\nsecond-line').output('second-line')).toBe('[redacted]')
})

test("a manifest loses its slots' values, but a short stand-in does not rename the App", () => {
  const filter = new SecretFilter({ A: 'demo', B: 'made-up-value', C: 'not-a-slot' })
  const manifest = (preamble) =>
    JSON.stringify({ name: 'demo-app', preamble, secrets: [{ name: 'A' }, { name: 'B' }] })
  expect(filter.manifest(manifest('made-up-value not-a-slot'))).toBe(
    manifest('[redacted] not-a-slot'),
  )
  expect(filter.answer('"demo"')).toBe('"[redacted]"')
})
