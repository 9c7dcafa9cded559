import { expect } from '@playwright/test'
import { button, cards, expectState, say } from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

for (const colorScheme of ['light', 'dark']) {
  for (const width of [1440, 390]) {
    test(`axe finds nothing in ${colorScheme} at ${width} px`, async ({ page }) => {
      await page.emulateMedia({ colorScheme })
      await page.setViewportSize({ width, height: 844 })
      await page.goto('/?app=swap')
      await expect(page.getByRole('list', { name: 'Starter prompts' })).toBeVisible()
      await expectSound(page)

      await button(page, 'Connect wallet').click()
      await expectSound(page)
      await button(page, 'Sandbox wallet').click()
      await say(page, 'Swap 100 USDC for WETH')
      await expect(page.getByRole('log')).toContainText('Nothing moves until you sign.')
      if (width === 390) {
        await expectSound(page)
        await page.getByRole('button', { name: 'A transaction is waiting' }).click()
      }
      const card = cards(page).first()
      await expectState(card, 'Ready')
      await button(card, 'Simulate').click()
      await expect(button(card, 'Commit')).toBeEnabled()
      await expectSound(page)

      await page.getByRole('tab', { name: 'Trace' }).click()
      await page.getByRole('button', { name: /build_swap/ }).click()
      await expect(page.getByRole('region', { name: 'Result' })).toContainText('__aomi_tool')
      await expectSound(page)
    })
  }
}
