import { readFile } from 'node:fs/promises'
import { expect } from '@playwright/test'
import { composer } from './support/chat.ts'
import { downloaded } from './support/downloaded.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  stage,
  transcript,
} from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

async function open(page, text) {
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'demo.json', mimeType: 'application/json', buffer: Buffer.from(text) })
}

test('a recorded swap replays with the sandbox stopped, to the same transcript and card', async ({
  page,
  context,
  wallet,
  playground,
}) => {
  await page.setViewportSize({ width: 1440, height: 1600 })
  const card = await stage(page, { app: 'swap', prompt: 'Swap 100 USDC for WETH' })
  await simulateAndCommit(card)
  await expect(card).toContainText('App notified')
  await expect(transcript(page).getByRole('table')).toHaveCount(2)
  await expect(button(page, 'Stop')).toBeHidden()
  const live = await Promise.all([transcript(page).textContent(), card.textContent()])
  await button(page, 'Share').click()
  await expect(page.getByRole('region', { name: 'Recording' })).toContainText(
    '1 card, 1 simulation, 2 transaction ids',
  )
  const recording = await downloaded(page, 'Save recording')
  await page.close()
  await playground.stopSandbox()

  // A static host: it has no sandbox, and so has never heard of the sandbox's chain.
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
  const askedBefore = wallet.requestsFor('eth_sendTransaction').length
  await open(viewer, recording)
  await expect(viewer.getByRole('banner')).toContainText('Recording')
  await viewer.getByLabel('Speed').selectOption('4')
  await expect(transcript(viewer)).toHaveText(live[0])
  await expect(cards(viewer)).toHaveText(live[1])
  await expect(button(viewer, 'Play')).toBeVisible()
  expect(elsewhere).toEqual([])
  expect(wallet.requestsFor('eth_sendTransaction')).toHaveLength(askedBefore)
})

test('version 1 of a recording steps, seeks, and offers nothing to sign', async ({ page }) => {
  await page.goto('/?view=demos')
  await open(
    page,
    `\uFEFF${(await readFile('e2e/fixtures/recording-v1.json', 'utf8')).replaceAll('\n', '\r\n')}`,
  )
  await button(page, 'Pause').click()
  await page.getByLabel('Position').press('End')
  await expectState(cards(page), 'Confirmed')
  await expect(cards(page)).toContainText('+ 0.039879204808656115 WETH')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')

  await expect(async () => {
    await page.keyboard.press('j')
    expect(await cards(page).getByRole('status').textContent()).toBe('Ready')
  }).toPass({ intervals: [0] })
  await expect(cards(page)).toContainText('Our checks found no risk')
  await expect(cards(page)).toContainText('This is a recording')
  await expect(cards(page).locator('footer').getByRole('button')).toHaveCount(0)
  await expect(transcript(page)).not.toContainText('It is confirmed on the chain.')
  await expectSound(page)

  await page.getByLabel('Position').press('Home')
  await expect(cards(page)).toHaveCount(0)
  await page.reload()
  await expect(transcript(page)).toContainText('Quote 100 USDC for WETH')
})

test('a page with no backend offers the shipped recording, and refuses a newer one', async ({
  page,
}) => {
  await page.route('**/playground.json', (route) => route.fulfill({ json: {} }))
  await page.goto('/')
  await button(page, 'Watch a recording').click()
  await page.getByLabel('Position').press('End')
  await expectState(cards(page), 'Confirmed')
  await button(page, 'Back to Demos').click()
  await open(page, '{"format":"aomi-playground-recording","version":3}')
  await expect(page.getByRole('alert')).toContainText('made by a newer playground')
  await expectSound(page)
})

test('neither export holds a key, a token, the session id or a signature', async ({
  page,
  wallet,
  startProxy,
}) => {
  const proxy = await startProxy()
  await page.goto(`/?app=orders&backend=${proxy.url}`)
  await page.getByRole('button', { name: /^Connection/ }).click()
  await page.getByLabel('App key').fill('planted-app-key')
  await button(page, 'Connect').click()
  await connectWallet(page)
  await say(page, 'Place an order to sell 100 USDC for 0.04 WETH')
  await button(cards(page), 'Commit').click()
  await expect(transcript(page)).toContainText(wallet.address)
  await say(page, 'My key is planted-app-key')
  await expect(transcript(page).getByRole('list').last()).toBeVisible()

  const { headers } = proxy.requests.find(({ path }) => path === '/v1/agent/chat')
  const [signature] = JSON.parse(
    proxy.requests.find(({ path }) => path.endsWith('/manual')).body,
  ).payloads
  const secrets = [
    'planted-app-key',
    headers.authorization.slice(7),
    headers['x-session-id'],
    signature.slice(2, 66),
    signature.slice(66, 130),
  ]
  await button(page, 'Share').click()
  for (const text of [
    await downloaded(page, 'Save recording'),
    await downloaded(page, 'Save as Markdown'),
  ]) {
    expect(text).toMatch(/submit\\?_order/)
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([])
  }
})

test('a share link fills in its prompt, sends nothing, and keeps a draft', async ({ page }) => {
  const prompt = 'Swap 5 USDC & "more" #1 <b>'
  await page.goto('/?app=swap')
  await composer(page).fill('My draft')
  await button(page, 'Share').click()
  await page.getByLabel('Suggested prompt').fill(prompt)
  await page.goto(await page.getByRole('textbox', { name: 'Link' }).inputValue())
  await expect(composer(page)).toHaveValue(`${prompt}\n\nMy draft`)
  await expect(composer(page)).toBeFocused()
  await expect(composer(page)).toHaveAttribute('placeholder', 'Message swap')
  await expect(page.getByRole('navigation', { name: 'Threads' }).getByRole('link')).toHaveCount(0)
})

test("presenter mode hides the tools, and steps through a journey's prompts", async ({ page }) => {
  await page.goto('/?app=swap')
  await connectWallet(page, 'Sandbox wallet')
  const typeSize = () =>
    composer(page).evaluate((box) => Number.parseFloat(getComputedStyle(box).fontSize))
  const usualSize = await typeSize()
  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Presenter mode' }).click()
  await page.getByRole('button', { name: /^1 of \d.*Quote/ }).click()
  expect(await typeSize()).toBeGreaterThan(usualSize * 1.25)
  await expect(page.getByRole('tab')).toHaveCount(0)
  await expect(page.getByRole('button', { name: /^Connection/ })).toHaveCount(0)

  await expect(transcript(page).getByRole('table')).toBeVisible()
  await page.reload()
  await expect(page.getByRole('button', { name: /^2 of \d.*Swap/ })).toBeEnabled()
  await page.keyboard.press('l')
  await expectState(cards(page), 'Ready')
  await expectSound(page)
})

test('shortcuts work outside a text box, and are listed', async ({ page }) => {
  await page.goto('/?app=faults')
  await expect(composer(page)).toBeVisible()
  await page.keyboard.press('/')
  await page.keyboard.type('Take a slow turn')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Stop')).toBeVisible()
  await page.keyboard.press('Escape')
  await page.keyboard.press('s')
  await expect(transcript(page)).toContainText('Stopped')
  await page.keyboard.press('t')
  await expect(page.getByRole('tab', { name: 'Trace' })).toHaveAttribute('aria-selected', 'true')
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText(
    'Start a new thread',
  )
})
