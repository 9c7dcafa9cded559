import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { expect } from '@playwright/test'
import {
  button,
  cards,
  expectState,
  simulateAndCommit,
  stage,
  transcript,
} from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'
import { openFile, saveWebPage } from './support/saved-page.ts'

/** An offline tab that notes every request, and in which storage and a wallet throw when touched. */
async function partnersTab(context) {
  await context.setOffline(true)
  const page = await context.newPage()
  const requests = []
  page.on('request', (request) => /^data:/.test(request.url()) || requests.push(request.url()))
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches', 'ethereum']) {
      Object.defineProperty(window, name, { get: () => console.error(`It touched ${name}.`) })
    }
  })
  return { page, requests }
}

test('a saved swap plays to Confirmed from disk, offline, with no request and no wallet code', async ({
  page,
  context,
  wallet: _,
}) => {
  const card = await stage(page, { app: 'swap', prompt: 'Swap 100 USDC for WETH' })
  await simulateAndCommit(card)
  await expect(card).toContainText('App notified')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
  const live = await card.textContent()
  await button(page, 'Share').click()
  const path = await saveWebPage(page)
  await page.close()

  expect(basename(path)).toBe('swap-100-usdc-for-weth.html')
  expect(statSync(path).size).toBeLessThan(3_000_000)
  const signing =
    /wagmi|eip6963|eth_send|eth_requestAccounts|eth_sign|wallet_sendCalls|secp256k1|privateKey|MonacoEnvironment/gi
  expect(readFileSync(path, 'utf8').match(signing)).toBeNull()

  const { page: partner, requests } = await partnersTab(context)
  await openFile(partner, path)
  await expect(partner).toHaveTitle('Swap 100 USDC for WETH · Recording of swap')
  await expect(partner.getByRole('banner')).toContainText('Recording')
  await expectState(cards(partner), 'Confirmed')
  await expect(cards(partner)).toHaveText(live)
  await expect(button(partner, 'Play')).toBeVisible()
  await expect(transcript(partner).getByRole('table').last()).toBeVisible()
  await partner.keyboard.press('Space')
  await expect(button(partner, 'Pause')).toBeVisible()
  await partner.getByLabel('Position').press('End')
  await expectState(cards(partner), 'Confirmed')
  expect(requests).toEqual([partner.url()])

  await partner.setViewportSize({ width: 390, height: 844 })
  await expect(cards(partner).getByRole('status')).toBeInViewport()
  await expect(transcript(partner)).toBeInViewport()
  await expectSound(partner)
})

test('an opened recording is saved with no server and no key, as text, and Demos opens the page', async ({
  page,
  context,
}) => {
  const hostile = `</title></script><!--<script>alert(1)</script><img src=//x.test/a> $& $' $\``
  const recording = JSON.parse(readFileSync('public/recordings/swap.recording.json', 'utf8'))
  const message = (sender, text) => ({ type: 'message', key: sender, turnId: 'z', sender, text })
  const events = [
    message('user', `${hostile}\u2028\ud800 planted-app-key`),
    message('agent', `![chart](https://x.test/b.png)\n\n${hostile}`),
    { type: 'turn', turnId: 'z', state: 'failed' },
  ]
  const frames = [{ ms: 0, events }]
  const file = test.info().outputPath('hostile.json')
  writeFileSync(
    file,
    JSON.stringify({ ...recording, title: `../${hostile}`, app: hostile, frames }),
  )
  await page.goto('/')
  await page.getByRole('button', { name: /^Connection/ }).click()
  await page.getByLabel('App key').fill('planted-app-key')
  await button(page, 'Connect').click()
  await page.getByRole('link', { name: 'Demos' }).click()
  await page.locator('input[type=file]').setInputFiles(file)
  await expect(transcript(page)).toContainText('planted-app-key')
  await expect
    .poll(() =>
      page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name)),
    )
    .toContainEqual(expect.stringContaining('page-shell'))
  await page.route('**/assets/**', (route) => route.abort())
  const path = await saveWebPage(page)
  expect(basename(path)).toMatch(/^title-script-[a-z\d-]+\.html$/)

  await button(page, 'Back to Demos').click()
  await page.locator('input[type=file]').setInputFiles(path)
  await expect(transcript(page)).toContainText(hostile)
  await page.close()

  const { page: partner, requests } = await partnersTab(context)
  await openFile(partner, path)
  await expect(partner).toHaveTitle(`../${hostile} · Recording of ${hostile}`)
  await expect(transcript(partner)).toContainText(hostile)
  await expect(transcript(partner)).toContainText('Image not loaded (chart)')
  await expect(transcript(partner)).toContainText('This turn failed')
  await expect(transcript(partner)).not.toContainText('planted-app-key')
  await expect(partner.locator('img')).toHaveCount(0)
  expect(requests).toEqual([partner.url()])
  await expect(partner.locator('meta[http-equiv=Content-Security-Policy]')).toHaveAttribute(
    'content',
    /^default-src 'none'; script-src 'sha256-[^' ]+';(?!.*connect-src)/,
  )
})
