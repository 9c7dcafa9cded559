import fc from 'fast-check'
import { expect, test } from 'vitest'
import { finderOf, redact } from './redact.ts'

const key = 'Zq7xK9pw/Mn4+"Rt8v Yb2é=='

test.each([
  ['as it is', key],
  ['in a query', new URLSearchParams({ key }).toString().slice(4)],
  ['in a path', encodeURIComponent(key)],
  ['in JSON', JSON.stringify(key).slice(1, -1)],
  ['in JSON inside JSON', JSON.stringify(JSON.stringify(key)).slice(3, -3)],
  ['quoted in part', key.slice(0, 16)],
])('a key is taken out %s', (_how, spelling) => {
  expect(redact({ said: [`a ${spelling} b`] }, [key])).toEqual({ said: ['a [redacted] b'] })
})

test('wherever a title is cut, fewer than eight characters of a key stay', () => {
  const start = 'Quote 100 USDC for WETH with this key of mine: '
  for (let length = 8; length <= key.length; length++)
    for (const mark of ['', '…', '... and more'])
      expect(redact(start + key.slice(0, length) + mark, [key])).toBe(`${start}[redacted]${mark}`)
})

test('a name or an address that only starts like a secret stays', () => {
  const secrets = ['my-trading-app-1f9c04', 'https://rpc.localhost/v2/0123456789abcdef']
  const texts = ['my-trading-app', 'Ask my-trading-app now', 'See https://rpc.localhost/v2/docs']
  expect(redact(texts, secrets)).toEqual(texts)
})

test('secrets that overlap or repeat leave nothing of either', () => {
  expect(redact('abcdefgh abcdabcd', ['abcd', 'cdefgh', undefined])).toBe(
    '[redacted] [redacted][redacted]',
  )
})

test('among many secrets that start alike, the finder finds what a search for each one does', () => {
  const word = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength })
  const property = fc.property(fc.array(word(4, 7)), word(0, 60), (secrets, text) => {
    const expected = [...new Set(secrets)].flatMap((credential) =>
      [...text.matchAll(new RegExp(`(?=${credential})`, 'g'))].map(
        ({ index }) => `${index} ${index + credential.length} ${credential}`,
      ),
    )
    const found = finderOf(secrets)(text, 'whole').map((span) => Object.values(span).join(' '))
    expect(found.sort()).toEqual(expected.sort())
  })
  fc.assert(property, { seed: 1 })
})
