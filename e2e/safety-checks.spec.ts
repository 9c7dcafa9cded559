import { expect } from '@playwright/test'
import { button, expectState, say, simulateAndCommit, stage } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const checks = (page) => page.getByRole('list', { name: 'Safety checks' }).getByRole('heading')

test('a committed swap passes every safety check', async ({ page }) => {
  const card = await stage(page, {
    app: 'swap',
    prompt: 'Swap 100 USDC for WETH',
    wallet: 'Sandbox wallet',
  })
  await simulateAndCommit(card)
  await expectState(card, 'Confirmed')
  await page.getByRole('tab', { name: 'Checks', exact: true }).click()
  await expect(checks(page)).toHaveText(Array(5).fill(/Passed$/))
})

test('a careless App fails them, and each failure opens its evidence', async ({ page }) => {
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
