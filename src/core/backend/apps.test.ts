import { expect, test } from 'vitest'
import { readApps, resolveApp } from './apps.ts'

const agents = readApps(['aomi/main', 'acme/swap', 'acme/pay', 'other/pay'])

test.each([
  ['default', 'aomi/main'],
  ['swap', 'acme/swap'],
  ['other/pay', 'other/pay'],
  ['pay', 'pay'],
  ['nonesuch', 'nonesuch'],
])('among agents, "%s" goes to %s', (typed, name) => {
  expect(resolveApp(typed, agents).target.name).toBe(name)
})
