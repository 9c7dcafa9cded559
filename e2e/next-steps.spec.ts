import { expect } from '@playwright/test'
import { composer, openApp, threadLinks } from './support/chat.ts'
import { button, connectWallet, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

test.use({ viewport: { width: 1280, height: 800 } })

test('search, focus, a failed turn and a deleted thread each lead on', async ({ page }) => {
  await openApp(page, 'auto')
  const apps = page.getByRole('navigation', { name: 'Apps' })
  await expect(apps.getByRole('link', { name: /^auto/ })).toHaveAttribute('aria-current', 'page')
  await expect(page.getByText("not in this backend's list")).toHaveCount(0)
  await connectWallet(page, 'Sandbox wallet')
  await page.getByLabel('Search Apps').fill('FAULTS')
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/app=faults/)

  await page.getByRole('button', { name: /slow turn/ }).click()
  await expect(composer(page)).toBeFocused()
  await button(page, 'Stop').click()
  await expect(composer(page)).toBeFocused()
  await expect(transcript(page)).toContainText('Stopped')
  const header = page.getByRole('heading', { name: 'faults', level: 2 }).locator('..')
  expect((await header.boundingBox()).height).toBeLessThan(52)

  await say(page, 'Crash the turn')
  await button(page, 'Send again').click()
  await expect(transcript(page).getByText('This turn failed')).toHaveCount(2)
  await expect(button(page, 'Send again')).toHaveCount(1)
  await button(page, 'Open request').first().click()
  const traffic = page.getByRole('list', { name: 'Traffic' })
  await expect(traffic.getByRole('button', { expanded: true })).toContainText('POST /v1/agent/chat')
  await page.getByLabel('Filter the traffic').fill('no such thing')
  await button(page, 'Open request').first().click()
  await expect(traffic.getByRole('button', { expanded: true })).toBeVisible()
  await button(page, 'Open trace').first().click()
  await expect(page.getByLabel('Turn', { exact: true }).locator(':checked')).toHaveText(
    '2. Crash the turn',
  )

  await page.getByLabel('Search the trace').fill('crash')
  await button(page, 'New thread').click()
  await say(page, 'Fail a tool call')
  await expect(page.getByLabel('Search the trace')).toHaveValue('')

  await threadLinks(page).last().locator('..').getByRole('button').click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Delete/ })
    .click()
  await button(page, 'Delete for good').click()
  await expect(composer(page)).toBeFocused()
  await page.goBack()
  await page.goBack()
  await expect(page.getByText('That thread was deleted')).toBeVisible()
})

test('a backend keeps its place, a long chain name fits, and there is a way to sign out', async ({
  page,
  wallet: _,
  playground,
  startProxy,
}) => {
  const other = await startProxy()
  await openApp(page, 'swap')
  await connectWallet(page)
  await say(page, 'Quote 100 USDC for WETH')
  await expect(page).toHaveURL(/thread=/)
  const place = page.url()
  const openConnection = () => page.getByRole('button', { name: /^Connection/ }).click()
  for (const url of [other.url, playground.info.backendUrl]) {
    await openConnection()
    await page.getByLabel('Backend URL').fill(url)
    await button(page, 'Connect').click()
    await expect.poll(() => page.url() === place).toBe(url !== other.url)
  }

  await page
    .getByTitle('Chains')
    .locator('span')
    .evaluate((name) => {
      name.textContent = 'A very long chain name '.repeat(10)
    })
  await expect(page.getByRole('banner').getByRole('button').last()).toBeInViewport({ ratio: 1 })

  await openConnection()
  const presets = page.getByRole('list', { name: 'Saved connections and presets' })
  await expect(presets.getByRole('button', { name: /aomi/ })).toHaveText([
    'aomi.chat',
    'staging.aomi.chat',
  ])
  await button(page, 'Sign in with wallet').click()
  await button(page, 'Sign out').click()
  await expect(page.getByText(/Signed in as/)).toHaveCount(0)
  await expect(page.getByRole('dialog').getByText(/^Guest/)).toBeVisible()
})
