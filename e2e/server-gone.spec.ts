import { expect } from '@playwright/test'
import { button, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const notLoaded = 'This part of the page could not be loaded.'
const openDemos = (page) => page.getByRole('link', { name: 'Demos' }).click()

/** A route that is added to a loaded page can miss its next request, so this one is there first. */
async function scriptServer(page) {
  const server = { isUp: true }
  await page.route('**/assets/*.js', (route) => (server.isUp ? route.continue() : route.abort()))
  return server
}

test('a dialog or view that cannot be fetched leaves the page standing, and a reload mends it', async ({
  page,
  guards,
}) => {
  guards.allowErrors(/assets\//)
  const server = await scriptServer(page)
  await page.goto('/?app=swap')
  await expect(button(page, 'Share')).toBeVisible()
  server.isUp = false
  for (const open of [() => page.keyboard.press('?'), () => button(page, 'Share').click()]) {
    await open()
    await expect(page.getByRole('dialog')).toContainText(notLoaded)
    await button(page, 'Close').click()
    await expect(transcript(page)).toBeVisible()
  }
  await openDemos(page)
  await expect(page.getByRole('alert')).toContainText(notLoaded)
  server.isUp = true
  await button(page, 'Reload').click()
  await expect(page.getByRole('heading', { name: 'Recordings' })).toBeVisible()
})

test('a kept recording plays in a tab that can fetch no more of the page', async ({ page }) => {
  const server = await scriptServer(page)
  await page.goto('/?app=swap')
  await say(page, 'Quote 7 USDC for WETH')
  await expect(transcript(page)).toContainText('Nothing is staged')
  await button(page, 'Share').click()
  await button(page, 'Keep and play').click()
  await expect(page.getByRole('banner')).toContainText('Recording')

  await page.goto('/', { waitUntil: 'networkidle' })
  server.isUp = false
  await openDemos(page)
  await page.getByRole('link', { name: 'Quote 7 USDC for WETH' }).click()
  await button(page, 'Present').click()
  await expect(transcript(page).getByRole('table')).toContainText('7 USDC')
})
