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

for (const width of [1440, 390]) {
  test(`axe finds nothing in light or dark at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 844 })
    await page.goto('/?app=swap')
    await expect(page.getByRole('list', { name: 'Starter prompts' })).toBeVisible()
    await expectSoundInBoth(page)

    await button(page, 'Connect wallet').click()
    await expectSoundInBoth(page)
    await button(page, 'Sandbox wallet').click()
    await say(page, 'Swap 100 USDC for WETH')
    await expect(page.getByRole('log')).toContainText('Nothing moves until you sign.')
    if (width === 390) {
      await expectSoundInBoth(page)
      await page.getByRole('button', { name: 'A transaction is waiting' }).click()
    }
    const card = cards(page).first()
    await expectState(card, 'Ready')
    await button(card, 'Simulate').click()
    await expect(button(card, 'Commit')).toBeEnabled()
    await expectSoundInBoth(page)

    await page.getByRole('tab', { name: 'Trace' }).click()
    await page.getByRole('button', { name: /build_swap/ }).click()
    await expect(page.getByRole('region', { name: 'Result' })).toContainText('__aomi_tool')
    await expectSoundInBoth(page)
  })
}
