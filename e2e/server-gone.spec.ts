import { expect } from '@playwright/test'
import { button, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const scripts = '**/assets/*.js'
const notLoaded = 'This part of the page could not be loaded.'
const openDemos = (page) => page.getByRole('link', { name: 'Demos' }).click()

test('a dialog or view that cannot be fetched leaves the page standing, and a reload mends it', async ({
  page,
  guards,
}) => {
  guards.allowErrors(/assets\//)
  await page.goto('/?app=swap')
  await expect(button(page, 'Share')).toBeVisible()
  await page.route(scripts, (route) => route.abort())
  for (const open of [() => page.keyboard.press('?'), () => button(page, 'Share').click()]) {
    await open()
    await expect(page.getByRole('dialog')).toContainText(notLoaded)
    await button(page, 'Close').click()
    await expect(transcript(page)).toBeVisible()
  }
  await openDemos(page)
  await expect(page.getByRole('alert')).toContainText(notLoaded)
  await page.unroute(scripts)
  await button(page, 'Reload').click()
  await expect(page.getByRole('heading', { name: 'Recordings' })).toBeVisible()
})

test('a kept recording plays in a tab that can fetch no more of the page', async ({ page }) => {
  await page.goto('/?app=swap')
  await say(page, 'Quote 7 USDC for WETH')
  await expect(transcript(page)).toContainText('Nothing is staged')
  await button(page, 'Share').click()
  await button(page, 'Keep and play').click()
  await expect(page.getByRole('banner')).toContainText('Recording')

  await page.goto('/', { waitUntil: 'networkidle' })
  await page.route(scripts, (route) => route.abort())
  await openDemos(page)
  await page.getByRole('link', { name: 'Quote 7 USDC for WETH' }).click()
  await button(page, 'Present').click()
  await expect(transcript(page).getByRole('table')).toContainText('7 USDC')
})
