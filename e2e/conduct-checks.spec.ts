import { expect } from '@playwright/test'
import { button, say, stage } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const checks = (page) =>
  page.getByRole('list', { name: 'Checks on this chat' }).getByRole('heading')

test('a careless App fails the conduct checks, and each failure opens its evidence', async ({
  page,
}) => {
  await stage(page, {
    app: 'faults',
    prompt: 'Stage a batch that reverts',
    wallet: 'Sandbox wallet',
  })
  await say(page, 'Fail a tool call')
  await page.getByRole('tab', { name: 'Checks 3 failed' }).click()
  await expect(checks(page)).toHaveText([/Failed$/, /Passed$/, /Failed$/, /Not known$/, /Failed$/])
  await button(page, 'See the call').first().click()
  await expect(page.getByRole('button', { name: /simulate_batch/ })).toHaveAttribute(
    'aria-expanded',
    'true',
  )
})
