import { expect, test } from 'vitest'
import { describeCrate } from './describe-crate.ts'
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
