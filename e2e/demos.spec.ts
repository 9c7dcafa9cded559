import { readFile } from 'node:fs/promises'
import { expect } from '@playwright/test'
import { composer } from './support/chat.ts'
import { downloaded } from './support/downloaded.ts'
import { button, cards, connectWallet, expectState, say, transcript } from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

async function open(page, text) {
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'demo.json', mimeType: 'application/json', buffer: Buffer.from(text) })
}

async function expectStays(page, keys) {
  const url = page.url()
  for (const key of keys) await page.keyboard.press(key)
  await expect(button(page, 'Leave presenter mode')).toBeVisible()
  expect(page.url()).toBe(url)
}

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
  await expect(cards(page)).toContainText('Checked: worst case, payee, approval and figures')
  await expect(cards(page)).toContainText('This is a recording')
  await expect(cards(page).locator('footer').getByRole('button')).toHaveCount(0)
  await expect(transcript(page)).not.toContainText('It is confirmed on the chain.')
  await expectSound(page)

  await page.getByLabel('Position').press('Home')
  await expect(cards(page)).toHaveCount(0)
  await page.reload()
  await expect(transcript(page)).toContainText('Quote 100 USDC for WETH')
})

test('a page with no backend offers the shipped recording, plays version 2, and refuses a newer one', async ({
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

  await open(page, await readFile('e2e/fixtures/recording-v2.json', 'utf8'))
  await page.getByLabel('Position').press('End')
  await expectState(cards(page), 'Confirmed')
  await expect(cards(page)).toContainText('+ 0.039879204808656115 WETH')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
})

test('an order is signed, and neither export holds a key, a token, the session id or a signature', async ({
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
  const card = cards(page)
  await expect(card.getByRole('heading').first()).toHaveText('Sell 100 USDC for at least 0.04 WETH')
  await card.getByText('Signed fields').click()
  await expect(card).toContainText('sellAmount100000000')
  await card.getByText('Hashes, as a hardware wallet shows them').click()
  await expect(card).toContainText(/Domain hash0x[0-9a-f]{64}Message hash0x[0-9a-f]{64}/)
  await button(card, 'Commit').click()
  await expectState(card, 'Confirmed')
  await expect(transcript(page)).toContainText('submit_order')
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
  await expect(transcript(page)).toContainText('Approve 10 USDC for the Uniswap router')
  await cards(page).getByRole('button', { name: /^1\./ }).click()
  await expect(cards(page)).toContainText('The App says')
  await expect(page.getByRole('main')).not.toContainText(
    /evm_stage_tx|get_quote|Value\s*0 ETH|trace/,
  )
  await expectStays(page, ['Escape', 'p', 'v', 'n', 'a'])
  await expectSound(page)
})

test('a script keeps its choice through a reload, and its card through a double click', async ({
  page,
}) => {
  await page.goto('/?view=journeys')
  const turns = ['Quote 3 USDC for WETH', 'Swap 3 USDC for WETH'].map((prompt) => ({ prompt }))
  const text = JSON.stringify({ user_story: 'Mine', x_app: 'swap', turns })
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles({
      name: 'mine.test.json',
      mimeType: 'application/json',
      buffer: Buffer.from(text),
    })
  await expect(page.getByRole('region', { name: 'Editor' })).toContainText('mine')
  await page.goto('/?app=swap&present=1')
  await connectWallet(page, 'Sandbox wallet')
  const script = page.getByRole('combobox', { name: 'Script' })
  await script.selectOption('swap')
  await page.getByRole('button', { name: /^1 of \d.*Quote 10 / }).click()
  await expect(transcript(page).getByRole('table')).toBeVisible()
  await page.reload()
  await expect(page.getByRole('button', { name: /^2 of \d.*Swap 10 / })).toBeEnabled()

  await script.focus()
  await script.selectOption('mine')
  // It is the first letter of the other script.
  await page.keyboard.press('s')
  await button(page, '1 of 2 Quote 3 USDC for WETH').click()
  await button(page, '2 of 2 Swap 3 USDC for WETH').click()
  await expectState(cards(page), 'Ready')
  // The second click of a double click, wherever the first one has put this button.
  await button(page, 'Start the script again').hover()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await expectState(cards(page), 'Ready')
  await button(page, 'Start the script again').click()
  await expect(cards(page)).toHaveCount(0)
})

test('a private App is given its key, and a better one, within a presentation', async ({
  page,
  playground,
  guards,
}) => {
  guards.allowErrors(/40[13]/)
  await page.goto('/?app=invoices&present=1')
  for (const key of ['a-wrong-key', playground.info.appKey]) {
    await page.getByLabel('App key for invoices').fill(key)
    await page.keyboard.press('Enter')
    await expect(page.getByLabel('App key for invoices')).toBeHidden()
    await say(page, 'Hello')
  }
  await expect(transcript(page).getByRole('list').last()).toBeVisible()
  await expect(page).toHaveURL(/thread=.*present=1/)
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('Space plays and pauses a presented recording from any focus, and no key leaves it', async ({
  page,
}) => {
  await page.goto('/?recording=swap')
  await button(page, 'Present').dblclick()
  await expectStays(page, ['Enter'])
  for (const control of [button(page, 'Leave presenter mode'), page.getByLabel('Speed')]) {
    await expect(button(page, 'Pause')).toBeVisible()
    await control.press('Space')
    await button(page, 'Play').press('Space')
  }
  await page.getByLabel('Position').press('End')
  await expectStays(page, ['Escape', 'p', 'v', 'n', 'a', '/'])
  await expect(transcript(page)).toContainText('Ask the wallet to sign')
  await expect(transcript(page)).not.toContainText(/evm_|simulate_batch/)
})

test('in a fresh profile Demos plays a file with the server gone, and asks before removing it', async ({
  page,
  guards,
}) => {
  guards.allowErrors(/\.(svg|woff2)\)/)
  await page.goto('/?view=demos', { waitUntil: 'networkidle' })
  await page.route('**/*', (route) => route.abort())
  await open(page, await readFile('e2e/fixtures/recording-v1.json', 'utf8'))
  await page.getByLabel('Position').press('End')
  await expectState(cards(page), 'Confirmed')
  await button(page, 'Back to Demos').click()

  const listed = page.getByRole('list', { name: 'Recordings' }).getByRole('link')
  const bin = page.getByRole('button', { name: /^Remove .* from this browser/ })
  await bin.click()
  await button(page, 'Cancel').click()
  await expect(listed).toHaveCount(2)
  await bin.click()
  await button(page, 'Remove for good').click()
  await expect(listed).toHaveCount(1)
  await listed.click()
  await expect(transcript(page)).toContainText('Quote 100 USDC for WETH')
})

test('a key in the first message is in no link, copy, file or file name', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const key = 'Zq7xK9pw/Mn4+"Rt8vYb2=='
  await page.goto('/?app=swap')
  await page.getByRole('button', { name: /^Connection/ }).click()
  await page.getByLabel('App key').fill(key)
  await button(page, 'Connect').click()
  // The backend's title is cut in the middle of the key.
  await say(page, `Quote 100 USDC for WETH, please, with this key: ${key}`)
  await expect(transcript(page).getByRole('list').last()).toBeVisible()
  await expect(button(page, 'Stop')).toBeHidden()

  const left = []
  async function save(name) {
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()])
    left.push(file.suggestedFilename(), await readFile(await file.path(), 'utf8'))
  }
  async function copy(control) {
    await control.click()
    left.push(await page.evaluate(() => navigator.clipboard.readText()))
  }
  await transcript(page).getByText(key).first().hover()
  await copy(transcript(page).getByRole('button', { name: /^Copy/ }).first())
  await button(page, 'Share').click()
  await copy(button(page, 'Copy link'))
  await page.getByLabel('Suggested prompt').fill(`Typed again: ${key}`)
  left.push(await page.getByRole('textbox', { name: 'Link' }).inputValue())
  await save('Save recording')
  await save('Save as Markdown')
  await button(page, 'Close').click()
  await button(page, 'Save as journey').click()
  await save('Download')
  expect(left.filter((text) => /zq7xk9/i.test(text) || !text.includes('redac'))).toEqual([])
})
