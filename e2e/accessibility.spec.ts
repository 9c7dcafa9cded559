import { expect } from '@playwright/test'
import { button, cards, expectState, say } from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

/** Only colours differ in the dark, so only they are checked twice. */
async function expectSoundInBoth(page) {
  await expectSound(page)
  await page.emulateMedia({ colorScheme: 'dark' })
  await expectSound(page, ['color-contrast', 'link-in-text-block'])
  await page.emulateMedia({ colorScheme: 'light' })
}

/** `reveal` brings back what a narrow page keeps behind a click. */
async function expectSoundAtBothWidths(page, reveal = async () => {}) {
  await expectSoundInBoth(page)
  await page.setViewportSize({ width: 390, height: 844 })
  await reveal()
  await expectSoundInBoth(page)
  await page.setViewportSize({ width: 1440, height: 844 })
}

test('axe finds nothing in light or dark, at 1440 or 390 px', async ({ page }) => {
  test.slow()
  await page.goto('/?app=swap')
  const starters = page.getByRole('list', { name: 'Starter prompts' })
  await expect(starters).toBeVisible()
  await expectSoundAtBothWidths(page, () => expect(starters).toBeVisible())

  await button(page, 'Connect wallet').click()
  await expectSoundAtBothWidths(page, () => expect(button(page, 'Sandbox wallet')).toBeVisible())
  await button(page, 'Sandbox wallet').click()
  await say(page, 'Swap 100 USDC for WETH')
  await expect(page.getByRole('log')).toContainText('Nothing moves until you sign.')
  const card = cards(page).first()
  await expectState(card, 'Ready')
  await button(card, 'Simulate').click()
  await expect(button(card, 'Commit')).toBeEnabled()
  await expectSoundAtBothWidths(page, async () => {
    const waiting = page.getByRole('button', { name: 'A transaction is waiting' })
    await expect(waiting).toBeVisible()
    await expectSoundInBoth(page)
    await waiting.click()
    await expect(button(card, 'Commit')).toBeVisible()
  })

  await page.getByRole('tab', { name: 'Trace' }).click()
  await page.getByRole('button', { name: /build_swap/ }).click()
  const result = page.getByRole('region', { name: 'Result' })
  await expect(result).toContainText('__aomi_tool')
  await expectSoundAtBothWidths(page, () => expect(result).toBeVisible())
})
