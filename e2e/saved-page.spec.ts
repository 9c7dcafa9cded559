import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { expect } from '@playwright/test'
import { downloaded } from './support/downloaded.ts'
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
import { newerCallsIn, oldestForSavedPage, poseAs } from './support/older-browser.ts'
import { openFile, saveWebPage } from './support/saved-page.ts'

/** An offline tab of an old browser that notes every request, and each touch of storage or a wallet. */
async function partnersTab(context) {
  await context.setOffline(true)
  const page = await context.newPage()
  await poseAs(oldestForSavedPage, page)
  const requests = []
  page.on('request', (request) => /^data:/.test(request.url()) || requests.push(request.url()))
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches', 'ethereum']) {
      Object.defineProperty(window, name, { get: () => console.error(`It touched ${name}.`) })
    }
  })
  return { page, requests }
}

/** A static host has no sandbox, and so has never heard of the sandbox's chain. */
async function expectReplayOnStaticHost(context, playground, recording, live) {
  const viewer = await context.newPage()
  await viewer.setViewportSize({ width: 1440, height: 1600 })
  await viewer.clock.setSystemTime(Date.now() + 24 * 60 * 60_000)
  const elsewhere = []
  await viewer.route(
    (url) => url.origin !== playground.url,
    (route) => route.abort().then(() => elsewhere.push(route.request().url())),
  )
  await viewer.route('**/playground.json', (route) => route.fulfill({ json: {} }))
  await viewer.goto('/?view=demos')
  await viewer.locator('input[type=file]').setInputFiles({
    name: 'demo.json',
    mimeType: 'application/json',
    buffer: Buffer.from(recording),
  })
  await expect(viewer.getByRole('banner')).toContainText('Recording')
  await viewer.getByLabel('Speed').selectOption('4')
  await expect(transcript(viewer)).toHaveText(live.transcript)
  await expect(cards(viewer)).toHaveText(live.card)
  await expect(button(viewer, 'Play')).toBeVisible()
  expect(elsewhere).toEqual([])
  await viewer.close()
}

test('a swap replays as it was with no sandbox, and from disk with no request and no wallet code', async ({
  page,
  context,
  wallet,
  playground,
}) => {
  await page.setViewportSize({ width: 1440, height: 1600 })
  const card = await stage(page, { app: 'swap', prompt: 'Swap 100 USDC for WETH' })
  await simulateAndCommit(card)
  // What the App says while the dialog is open belongs in the files too.
  await button(page, 'Share').click()
  const contents = page.getByRole('region', { name: 'Recording' })
  await expect(contents).toContainText(/4 messages.*1 card, 1 simulation, 2 transaction ids/)
  await expect(contents).not.toContainText('has not finished')
  const recording = await downloaded(page, 'Save recording')
  const path = await saveWebPage(page)
  await page.keyboard.press('Escape')
  await expect(card).toContainText('App notified')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
  await expect(transcript(page).getByRole('table')).toHaveCount(2)
  await expect(button(page, 'Stop')).toBeHidden()
  const live = { transcript: await transcript(page).textContent(), card: await card.textContent() }
  await page.close()
  await playground.stopSandbox()
  await expectReplayOnStaticHost(context, playground, recording, live)
  expect(wallet.requestsFor('eth_sendTransaction')).toHaveLength(2)

  expect(basename(path)).toBe('swap-100-usdc-for-weth.html')
  expect(statSync(path).size).toBeLessThan(3_000_000)
  const signing =
    /wagmi|eip6963|eth_send|eth_requestAccounts|eth_sign|wallet_sendCalls|secp256k1|privateKey|MonacoEnvironment/gi
  expect(readFileSync(path, 'utf8').match(signing)).toBeNull()
  // Also in code that no swap reaches. The first is filled in, and libraries test for the others.
  expect(newerCallsIn(readFileSync(path, 'utf8'), oldestForSavedPage)).toEqual([
    'AbortSignal.any',
    'Error.captureStackTrace',
    'Uint8Array.fromBase64',
  ])

  const { page: partner, requests } = await partnersTab(context)
  await openFile(partner, path)
  await expect(partner).toHaveTitle('Swap 100 USDC for WETH · Recording of swap')
  await expect(partner.getByRole('banner')).toContainText('Recording')
  await expectState(cards(partner), 'Confirmed')
  await expect(cards(partner)).toHaveText(live.card)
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
    /^default-src 'none'; script-src( 'sha256-[^' ]+'){2};(?!.*connect-src)/,
  )
})
