import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { downloaded } from './support/downloaded.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  goTo,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'

const list = (page) => page.getByRole('navigation', { name: 'Journeys' })
const results = (page) => page.getByRole('region', { name: 'Results' })
const editor = (page) => page.getByRole('region', { name: 'Editor' })
const verdict = (page) => page.getByRole('status', { name: 'Verdict' })

const openFiles = (page, files) =>
  page.locator('input[type=file][accept]').setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: 'application/json',
      buffer: Buffer.from(
        typeof content === 'string' || Buffer.isBuffer(content)
          ? content
          : JSON.stringify(content, null, 2),
      ),
    })),
  )

const failing = {
  user_story: 'A swap bridges',
  x_app: 'swap',
  wallet_seed: { address: '0x3333333333333333333333333333333333333333' },
  turns: [{ prompt: 'Swap 100 USDC for WETH', expected_tools: { must_call: ['bridge_tokens'] } }],
  final_assertion: {},
}

test('a swap asked for before and after connecting a wallet becomes a journey that passes, downloads and outlives a reload', async ({
  page,
  chain,
}) => {
  let guests = 0
  page.on('response', (response) => {
    if (/guest|anonymous/.test(response.url()) && response.request().method() === 'POST') guests++
  })
  await page.goto('/?app=swap')
  await say(page, 'Swap 100 USDC for WETH')
  await expect(transcript(page)).toContainText('I need an account')
  await connectWallet(page, 'Sandbox wallet')
  await say(page, 'Swap 100 USDC for WETH')
  const card = cards(page)
  await simulateAndCommit(card)
  await expectState(card, 'Confirmed')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
  const usersBlock = await chain.getBlockNumber({ cacheTime: 0 })
  await button(page, 'Save as journey').dblclick({ delay: 40 })
  await button(page, 'Run').dblclick({ delay: 40 })
  await expect(verdict(page)).toHaveText('Passed')
  await expect(list(page).getByRole('button', { name: /^Swap 100/ })).toHaveCount(1)
  await expect(list(page).getByRole('img', { name: 'Passed' })).toHaveCount(1)

  const file = JSON.parse(await downloaded(page, 'Download'))
  expect(file).toMatchObject({ x_app: 'swap', turns: [{ prompt: 'Swap 100 USDC for WETH' }] })
  const exported = await downloaded(page, 'Export for Aomi')
  expect(JSON.parse(exported).turns).toEqual(file.turns)
  expect(exported).not.toContain('"x_')

  await page.reload()
  await expect(verdict(page)).toHaveText('Passed')
  await page.getByRole('combobox', { name: 'Repeats' }).selectOption('2')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('status', { name: 'Progress' })).toContainText(
    /2 of 2 runs.*2 passed/,
  )
  await page.getByRole('tab', { name: 'History' }).click()
  await expect(page.getByRole('table', { name: 'Pass rates' })).toContainText('100% 3/3')
  expect(guests).toBe(1)
  expect(await chain.getBlockNumber({ cacheTime: 0 })).toBe(usersBlock)

  await page.getByRole('button', { name: 'Delete 3 runs' }).click()
  await page.getByRole('button', { name: 'Delete for good' }).click()
  await expect(page.getByText('No runs yet')).toBeVisible()
})

test('a failed check shows both sides and opens its trace, narrow and wide', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 390, height: 844 })
  await page.goto('/')
  await goTo(page, 'Journeys')
  await openFiles(page, { 'bridge.test.json': failing })
  await expect(editor(page)).toContainText('bridge_tokens')
  await expectSound(page)
  await page.keyboard.press('Control+Enter')
  await expect(verdict(page)).toHaveText('Failed')
  const check = results(page).getByRole('button', { name: /^Failed/ })
  await expect(check).toContainText(/Expected.*bridge_tokens.*Observed.*build_swap/)
  await expectSound(page)
  const trace = page.getByRole('list', { name: 'Trace' })
  await check.click()
  await expect(trace).toContainText('build_swap')

  await page.emulateMedia({ colorScheme: 'light' })
  await page.setViewportSize({ width: 1440, height: 844 })
  await expect(check).toBeVisible()
  await expect(trace).toBeVisible()
  await expectSound(page)
})

test('with no backend, a journey can be written and kept, and not run', async ({ page }) => {
  await page.route('**/playground.json', (route) => route.fulfill({ json: {} }))
  await page.goto('/?view=journeys')
  await button(page, 'Write one').click()
  await editor(page).getByText('"user_story"').click()
  await page.keyboard.press('End')
  await page.keyboard.insertText(' // Offline')
  await expect(results(page)).toContainText('There is no backend')
  await expectSound(page)
  await expect(button(page, 'Run')).toBeDisabled()
  await page.reload()
  await expect(editor(page)).toContainText('Offline')
})

test('the editor completes, marks errors, and keeps edits to an example in a copy', async ({
  page,
}) => {
  await page.goto('/?view=journeys')
  await list(page)
    .getByRole('button', { name: /swap · / })
    .click()
  await editor(page).getByText('"user_story"').click()
  await page.keyboard.press('Control+a')
  await page.keyboard.press('Delete')
  await page.keyboard.insertText('{"user_story": 7, }')
  await expect(page.locator('.squiggly-error')).toHaveCount(1)
  await page.getByRole('button', { name: /user_story: Expected.*Line 1, column/ }).click()
  await page.keyboard.press('End')
  await page.keyboard.press('ArrowLeft')
  await page.keyboard.press('Control+Space')
  await page.getByRole('listbox').getByText('final_assertion').click()
  await expect(button(page, 'Run')).toBeDisabled()

  await page.reload()
  await expect(editor(page)).toContainText(/"user_story":\s7,\s"final_assertion"/)
  await expect(list(page).getByRole('button', { name: /swap (copy|·)/ })).toHaveText([
    /copy.*Has errors/,
    /turn/,
  ])
})

test('a journey is dropped, pasted or picked, named for what it is, and kept as written', async ({
  page,
}) => {
  const text = JSON.stringify(failing, null, 2)
  await page.goto('/?view=journeys')
  await expect(button(page, 'Run all')).toBeVisible()
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([content], 'dropped.test.json'))
    return transfer
  }, text)
  await list(page).dispatchEvent('dragover', { dataTransfer })
  await expect(page.getByText('Drop to open')).toBeVisible()
  await list(page).dispatchEvent('drop', { dataTransfer })
  await expect(editor(page).getByRole('heading')).toHaveText('dropped')

  await list(page).evaluate(
    (element, content) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', content)
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
    },
    text.replace('bridges', 'was pasted'),
  )
  await expect(editor(page)).toContainText(/was\spasted/)

  await button(page, 'Journey options').click()
  await page.getByLabel('Name').fill('Bridging')
  await button(page, 'Rename').click()
  await expect(list(page).getByRole('button', { name: /Bridging/ })).toBeVisible()
  await page.reload()
  await expect(list(page).getByRole('button', { name: /^A swap.*(dropped|Bridging)/ })).toHaveCount(
    2,
  )

  await editor(page).getByText('"user_story"', { exact: true }).hover()
  await expect(page.getByText('A title for people.')).toBeVisible()

  await page.mouse.move(0, 0)
  const draft = '\ufeff{\r\n  // Later\r\n  "user_story": "Soon",\r\n}\r\n'
  await openFiles(page, {
    'app_test.json': { prompt_turns: [] },
    'huge.json': ' '.repeat(1_000_001),
    'photo.json': Buffer.from('89504e47', 'hex'),
    'wide.json': Buffer.from(
      `\ufeff${JSON.stringify({ ...failing, user_story: 'Zoë swaps' })}`,
      'utf16le',
    ),
    'soon.test.json': draft,
  })
  await expect(page.getByRole('alert').filter({ hasText: 'photo.json is not UTF-8' })).toBeVisible()
  await expect(list(page).getByRole('button', { name: /wide|Zoë swaps/ })).toContainText('1 turn')
  await expect(page.getByRole('alert').filter({ hasText: 'huge.json is over 1 MB' })).toBeVisible()
  await expect(list(page)).toContainText('app_testOlder format')
  await expect(list(page)).toContainText('Soonsoon · Draft')
  expect(await downloaded(page, 'Download')).toBe(draft)

  await button(page, 'Journey options').click()
  await button(page, 'Delete').click()
  await button(page, 'Delete for good').click()
  await expect(list(page)).not.toContainText('soon')
})

test('a run goes on behind the chat until Stop, and a reload says that it was dropped', async ({
  page,
}) => {
  await page.goto('/?view=journeys')
  await openFiles(page, {
    'slow.json': {
      user_story: 'Slow',
      x_app: 'faults',
      turns: [{ prompt: 'Take a slow turn of 120 s' }],
    },
  })
  await expect(editor(page).getByRole('heading')).toHaveText('slow')
  await button(page, 'Run').click()
  await expect(verdict(page)).toHaveText('Running')
  await goTo(page, 'Chat')
  await goTo(page, 'Journeys')
  await expect(verdict(page)).toHaveText('Running')
  await button(page, 'Stop').click()
  await expect(verdict(page)).toHaveText('Stopped')
  await button(page, 'Run').click()
  await expect(verdict(page)).toHaveText('Running')
  await page.reload()
  await expect(page.getByText('1 of 1 run was dropped')).toBeVisible()
  await expect(button(page, 'Run')).toBeEnabled()
})

test("a folder's journeys take their App from their names, or else ask", async ({
  page,
  playground,
}) => {
  const textOf = (story) =>
    `{\n\t// Mine\n\t"user_story": "${story}",\n\t"turns": [{ "prompt": "Hello" }]\n}`
  const folder = test.info().outputPath('apps')
  for (const [path, story] of [
    ['vaults/test.json', 'By folder'],
    ['other/tests/orders.json', 'By file'],
    ['other/test.json', 'By choice'],
    ['vaults/target/test.json', 'By mistake'],
  ]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), textOf(story))
  }
  const written = (story, app) => textOf(story).replace('{', `{\n\t"x_app": "${app}",`)
  const row = (name) => list(page).getByRole('button', { name })
  const app = results(page).getByRole('combobox', { name: 'App' })
  await page.goto('/?view=journeys&app=swap')
  await page.locator('input[webkitdirectory]').setInputFiles(folder)
  await expect(row(/^By /)).toHaveCount(3)
  await expect(row('By file')).toContainText('orders · other/orders')
  await row('By folder').click()
  await expect(app).toHaveValue('vaults')
  expect(await downloaded(page, 'Download')).toBe(written('By folder', 'vaults'))

  await row('By choice').click()
  await expect(results(page)).toContainText('Which App is this for?')
  await expect(button(page, 'Run')).toBeDisabled()
  await button(page, 'Run all').click()
  const runs = Object.keys(playground.info.apps).length + 2
  await expect(page.getByRole('status', { name: 'Progress' })).toContainText(`of ${runs}`)
  await button(page, 'Stop').click()
  await expect(page.getByText('Run all left out 1 journey with no App')).toBeVisible()
  await app.selectOption('treasury')
  await expect(button(page, 'Run')).toBeEnabled()
  await page.reload()
  await expect(app).toHaveValue('treasury')
  expect(await downloaded(page, 'Download')).toBe(written('By choice', 'treasury'))

  // A script cannot put a folder into a drop, but the browser's own protocol can.
  const browser = await page.context().newCDPSession(page)
  const data = { items: [], files: [join(folder, 'vaults')], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 100, y: 300, data })
  await expect(row(/^By folder.*vaults · 1 turn/)).toHaveCount(2)
})

test('off the sandbox, a made-up callback needs leave, and is an error without it', async ({
  page,
  startProxy,
}) => {
  const turns = [
    { prompt: 'Swap 100 USDC for WETH', callback_after: { type: 'wallet:tx_complete' } },
  ]
  await page.goto(`/?view=journeys&backend=${(await startProxy()).url}`)
  await button(page, 'Write one').click()
  const leave = page.getByRole('checkbox', { name: /made-up callbacks/ })
  await expect(button(page, 'Run')).toBeEnabled()
  await expect(leave).toBeHidden()
  await openFiles(page, { 'told.json': { ...failing, turns } })
  await expect(leave).not.toBeChecked()
  await button(page, 'Run').click()
  await expect(verdict(page)).toHaveText('Error')
  await expect(results(page)).toContainText('made up')
})
