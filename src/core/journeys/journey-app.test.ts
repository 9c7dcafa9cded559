import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readApps } from '../backend/apps.ts'
import { appNamedBy, withApp } from './journey-app.ts'
import { parseJourney } from './parse-journey.ts'

const apps = readApps([
  'dune',
  'swap',
  'test',
  'acme/vaults',
  { name: 'twin', id: 1 },
  { name: 'twin', id: 2 },
])

test.each([
  ['dune/test', 'dune'],
  ['Dune', 'dune'],
  ['dune/swap', 'dune'],
  ['downloads/swap', 'swap'],
  ['vaults', 'acme/vaults'],
  ['test', undefined],
  ['downloads/test', undefined],
  ['twin/swap', undefined],
  ['1', undefined],
])('%s is for %s', (path, app) => expect(appNamedBy(path, apps)).toBe(app))

test.each([
  [
    '\ufeff// Mine\r\n{\r\n\t// Why\r\n\t"a": 1, // So\r\n}',
    '\ufeff// Mine\r\n{\r\n\t"x_app": "dune",\r\n\t// Why\r\n\t"a": 1, // So\r\n}',
  ],
  ['{"a":{"x_app":1}}', '{"x_app": "dune","a":{"x_app":1}}'],
  ['{ "X_App" : "old" /* So */ }', '{ "X_App" : "dune" /* So */ }'],
  ['[]', '[]'],
])('the App is written into %j, and the rest stays', (text, written) =>
  expect(withApp(text, 'dune')).toBe(written),
)

test('however a journey is laid out, it reads back with the last App chosen', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* { */ ', ' // "x_app": 1\n')
  const name = fc.stringMatching(/^[a-z"\\$&/]{1,8}$/)
  const property = fc.property(gap, gap, name, name, (before, inside, first, last) => {
    const text = `${before}{${inside}"user_story": "S",${inside}"turns": [{"prompt": "P"}]${inside}}`
    const written = withApp(withApp(text, first), last)
    expect(written).toBe(withApp(text, last))
    expect(parseJourney(written).journey).toEqual({ ...parseJourney(text).journey, x_app: last })
  })
  fc.assert(property, { seed: 1 })
})
