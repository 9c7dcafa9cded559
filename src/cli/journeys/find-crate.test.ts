import { expect, test } from 'vitest'
import { scratch } from '#sandbox/plugins/testing/open.ts'
import { findCrate } from './find-crate.ts'

const cdylib = '\uFEFF[package]\r\n[lib]\r\ncrate-type = ["rlib", "cdylib"]\r\n'
const sdk = '[dependencies]\naomi-sdk.workspace = true'

test.for([
  ['on-sdk/helper/tests', 'on-sdk'],
  ['described', 'described'],
  ['typo', 'typo'],
  ['python-module/tests'],
  ['broken-module'],
  ['shared'],
  ['.'],
])('a journey in %s belongs to the crate %s', async ([folder, crate]) => {
  const { at } = scratch({
    'Cargo.toml': '[workspace]\n[workspace.dependencies]\naomi-sdk = "6"',
    'on-sdk/Cargo.toml': cdylib + sdk,
    'on-sdk/helper/Cargo.toml': '[package]',
    'described/Cargo.toml': cdylib,
    'described/aomi.toml': '[app]\nname = "described"',
    'typo/Cargo.toml': '[package\naomi-sdk = "6"',
    'python-module/Cargo.toml': cdylib,
    'broken-module/Cargo.toml': `${cdylib}[`,
    'shared/Cargo.toml': `[package]\n${sdk}`,
  })
  expect(await findCrate(at(`${folder}/test.json`))).toBe(crate && at(crate))
})
