import { expect, test } from 'vitest'
import { describeCrate, openingOf } from './describe-crate.ts'
import { scratch } from './testing/open.ts'

test.each([
  ['\uFEFF[package]\r\ndescription = """\r\nSplits\r\na bill."""', 'Splits a bill.'],
  ['[package]\nname = "a"', undefined],
  ['[package]\ndescription.workspace = true', undefined],
  ['[package\ndescription = "Broken"', undefined],
])('the description in %j is %j', async (text, description) => {
  const { at } = scratch({ 'crate/Cargo.toml': text })
  expect(await describeCrate(at('crate'))).toBe(description)
})

test.each([
  [
    'test.json',
    '\uFEFF{"user_story": "A", "turns": [{"prompt": "First"}, {"prompt": "Second"},]}',
    'First',
  ],
  ['test.json', '{"user_story": "A draft", "turns": []}', undefined],
  ['test.json', '{"turns": [{"prompt": "Cut', undefined],
  ['Cargo.toml', '[package]', undefined],
])('a crate whose %s is %j opens with %j', async (name, text, prompt) => {
  const { at } = scratch({ [`crate/${name}`]: text })
  expect(await openingOf(at('crate'))).toBe(prompt)
})
