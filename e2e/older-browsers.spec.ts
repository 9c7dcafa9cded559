import { readFileSync } from 'node:fs'
import { serveStatic } from '@hono/node-server/serve-static'
import { expect } from '@playwright/test'
import { Hono } from 'hono'
import { listen } from '#sandbox/http/listen.ts'
import {
  button,
  cards,
  expectState,
  simulateAndCommit,
  stage,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { oldestForPage, poseAs } from './support/older-browser.ts'
import { openFile, saveWebPage } from './support/saved-page.ts'

test('the oldest browsers swap, trace and save, and older ones are told so', async ({
  page,
  context,
  wallet: _wallet,
}) => {
  await poseAs(oldestForPage, page)
  const card = await stage(page, { app: 'swap', prompt: 'Swap 100 USDC for WETH' })
  expect(await page.evaluate(() => [typeof Promise.try, typeof new Set().union])).toEqual([
    'undefined',
    'undefined',
  ])
  await simulateAndCommit(card)
  await expectState(cards(page), 'Confirmed')
  await transcript(page).getByText('get_quote').click()
  await button(page, 'Open in trace').click()
  await expect(page.locator('.view-lines').first()).toContainText('USDC')
  await button(page, 'Share').click()
  const path = await saveWebPage(page)
  const styles = await page.request.get(
    await page
      .locator('link[rel=stylesheet]')
      .first()
      .evaluate((link) => link.href),
  )
  expect((readFileSync(path, 'utf8') + (await styles.text())).match(/light-dark\(/)).toBeNull()
  await page.close()

  for (const [browser, open, words] of [
    [{ safari: 17.3 }, (tab) => tab.goto('/'), /too old.*Safari 17\.4/],
    [{ chrome: 119 }, (tab) => tab.goto('/'), /too old.*Chrome 120/],
    [{ firefox: 127 }, (tab) => tab.goto('/'), /too old.*Firefox 128/],
    [{ safari: 16.3 }, (tab) => openFile(tab, path), /too old.*Safari 16\.4/],
    [{ firefox: 127 }, (tab) => openFile(tab, path), /too old.*Firefox 128/],
  ]) {
    const tab = await context.newPage()
    await poseAs(browser, tab)
    await open(tab)
    await expect(tab.getByRole('alert')).toHaveText(words)
    await expect(tab.locator('#root')).toHaveCount(0)
    await tab.close()
  }
})

test('the message box grows and shrinks with its text, with no field-sizing', async ({ page }) => {
  await page.goto('/')
  await page.addStyleTag({ content: '* { field-sizing: fixed !important }' })
  const box = page.getByRole('textbox', { name: 'Message' })
  async function fill(text) {
    await box.fill(text)
    return box.evaluate((box) => ({ height: box.clientHeight, needs: box.scrollHeight }))
  }
  const empty = await fill('')
  for (const text of ['one\ntwo\n', 'word '.repeat(50), `0x${'ab'.repeat(120)}`]) {
    const { height, needs } = await fill(text)
    expect(height).toBeGreaterThan(empty.height * 1.5)
    expect(height).toBe(needs)
  }
  expect((await fill('line\n'.repeat(100))).height).toBeLessThan(200)
  expect(await fill('')).toEqual(empty)
})

test('in Safari, an HTTPS page says that the browser blocks a local backend', async ({
  page,
  playground,
  startProxy,
  servers,
  guards,
}) => {
  guards.allowErrors(/ERR_FAILED/)
  const files = new Hono().use(serveStatic({ root: process.env.PAGE_DIR ?? 'dist/page' }))
  const staticHost = await listen(files.fetch, 0)
  servers.push(staticHost)
  const securePage = await startProxy({ target: staticHost.url, secure: true })
  const { backendUrl } = playground.info
  await page.addInitScript(() => {
    Object.defineProperty(navigator, 'userAgent', { value: 'AppleWebKit/605.1.15 Safari/605.1.15' })
  })
  await page.route(`${backendUrl}/**`, (route) => route.abort())
  await page.goto(`${securePage.url}/?backend=${backendUrl}`)
  await expect(page.getByRole('alert')).toContainText('This browser blocks an HTTPS page')
  await expect(page.getByRole('banner')).toContainText('Cannot connect')
})
