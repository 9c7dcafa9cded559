import { expect, test } from 'vitest'
import { findCrate } from './find-crate.ts'
import { scratch } from './testing/open.ts'

test('finds the nearest package that is a plugin, and no workspace or other crate', async () => {
  const { at } = scratch({
    'Cargo.toml': '[workspace]\n[workspace.dependencies]\naomi-sdk = "6"',
    'native/Cargo.toml': '\uFEFF[package]\r\n[lib]\r\ncrate-type = ["rlib", "cdylib"]',
    'native/helper/Cargo.toml': '[package]',
    'on-sdk/Cargo.toml': '[package]\n[dependencies]\naomi-sdk.workspace = true',
    'typo/Cargo.toml': '[package\naomi-sdk = "6"',
    'other/Cargo.toml': '[package]\n# no cdylib',
  })
  expect(await findCrate(at('native/helper/tests/a.json'))).toBe(at('native'))
  expect(await findCrate(at('on-sdk/test.json'))).toBe(at('on-sdk'))
  expect(await findCrate(at('typo/test.json'))).toBe(at('typo'))
  expect(await findCrate(at('other/test.json'))).toBeUndefined()
})
