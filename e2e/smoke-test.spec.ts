import { expect } from '@playwright/test'
import { button } from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

test('a smoke test states its cost, can be stopped, and asks every App that it has a key for', async ({
  page,
  guards,
  startPlayground,
  startProxy,
}) => {
  // The inactive and loading Apps refuse their turns.
  const { info } = await startPlayground({ listsUnreadyApps: true })
  guards.allowErrors(/Failed to load resource/)
  // At another address the page does not know the sandbox, and so has no key for its private App.
  const proxy = await startProxy({ target: info.backendUrl })
  await page.goto(`/?backend=${encodeURIComponent(proxy.url)}`)
  await button(page, 'Smoke test').click()
  const dialog = page.getByRole('dialog', { name: 'Smoke test' })
  const tally = dialog.getByRole('status')
  await expect(dialog).toContainText('This spends 8 turns')

  const release = proxy.holdStreams()
  await button(dialog, 'Start').dblclick()
  await expect.poll(proxy.openStreams).toBeGreaterThan(0)
  await button(dialog, 'Stop').click()
  await expect(tally).toHaveText('1 stopped · 7 not asked · 1 skipped')
  release()

  await button(dialog, 'Start').click()
  await expect(tally).toHaveText('6 passed · 1 skipped · 2 errors', { timeout: 30_000 })
  await expect(dialog.getByRole('row', { name: /^swap/ }).getByRole('cell')).toContainText([
    'yes',
    /\d s/,
    '0',
    'no',
    'Passed',
  ])
  await expectSound(page)
})
