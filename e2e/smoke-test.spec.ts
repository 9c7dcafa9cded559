import { expect } from '@playwright/test'
import { button } from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

test('a smoke test states its cost, can be stopped, and asks every App', async ({
  page,
  guards,
}) => {
  // The sandbox's inactive and loading Apps refuse their turns.
  guards.allowErrors(/Failed to load resource/)
  await page.goto('/')
  await button(page, 'Smoke test').click()
  const dialog = page.getByRole('dialog', { name: 'Smoke test' })
  const tally = dialog.getByRole('status')
  await expect(dialog).toContainText('This spends 9 turns on Sandbox.')

  await button(dialog, 'Start').dblclick()
  await button(dialog, 'Stop').click()
  await expect(tally).toHaveText(/\d stopped$/)

  await button(dialog, 'Start').click()
  await expect(tally).toHaveText('7 passed · 2 could not run', { timeout: 30_000 })
  await expect(dialog.getByRole('row', { name: /^swap/ }).getByRole('cell')).toContainText([
    'yes',
    /\d s/,
    '0',
    'no',
    'Passed',
  ])
  await expectSound(page)
})
