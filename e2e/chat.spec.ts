import { expect } from '@playwright/test'
import { composer, expectAnswered, openApp, startLiveReply, threadLinks } from './support/chat.ts'
import { button, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { serveLongHistory } from './support/long-thread.ts'

const gapToEnd = (page) =>
  transcript(page).evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight)

test('a message is copied without its secret, edited and asked once, and offered later', async ({
  page,
  context,
  startProxy,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  async function copy(name) {
    await button(page, name).last().press('Enter')
    return page.evaluate(() => navigator.clipboard.readText())
  }
  await openApp(page, 'treasury', (await startProxy()).url)
  await say(page, 'Show the payroll')
  await expect(transcript(page).getByRole('row', { name: /Engineering 5,200/ })).toBeVisible()
  await expectAnswered(page, 'Engineering')
  expect(await copy('Copy reply')).toMatch(/\| Engineering \| 5,200/)
  const vault = await page.evaluate(() => localStorage['aomi-playground:guests'])
  const [, token] = /"token":"(.+?)"/.exec(vault)
  await composer(page).fill('Half a thought')

  await button(page, 'Edit prompt').press('Enter')
  await page.getByRole('textbox', { name: 'Prompt' }).click()
  await page.mouse.click(5, 5)
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await button(page, 'Edit prompt').press('Enter')
  await page.getByRole('textbox', { name: 'Prompt' }).fill(`Mine is ${token}`)
  await page.mouse.click(5, 5)
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toBeFocused()
  await button(page, 'Ask here').dblclick()
  await expectAnswered(page, 'I follow a script', `Mine is ${token}`)
  await expect(button(page, 'Edit prompt')).toHaveCount(2)
  await expect(composer(page)).toHaveValue('Half a thought')
  expect(await copy('Copy prompt')).toBe('Mine is [redacted]')
  await expect(page.getByRole('button', { name: 'Send' })).toHaveCount(1)
  await page.getByRole('tab', { name: 'Trace' }).click()
  await expect(page.getByLabel('Turn', { exact: true })).toContainText('2. Mine is [redacted]')
  await expect(page.getByRole('list', { name: 'Trace' })).toContainText('Mine is [redacted]')

  await page.keyboard.press('p')
  await expect(button(page, 'Leave presenter mode')).toBeVisible()
  await expectAnswered(page, 'I follow a script')
  await expect(button(page, 'Edit prompt')).toHaveCount(0)
  await button(page, 'Leave presenter mode').click()

  await button(page, 'New thread').click()
  await page.getByRole('list', { name: 'Last asked' }).getByRole('link').click()
  await expect(composer(page)).toHaveValue('Show the payroll')
  await expect(threadLinks(page)).toHaveCount(1)
})

test('a running turn shows its time and stops, and the draft waits', async ({
  page,
  guards,
  startProxy,
}) => {
  guards.allowErrors(/status of 500/)
  const proxy = await startProxy()
  await openApp(page, 'faults', proxy.url)
  await say(page, 'Take a slow turn')
  await expect(page.getByText(/Working · [1-9] s/)).toBeVisible()
  await composer(page).fill('Take another slow turn')
  await composer(page).press('Enter')
  await page.reload()

  proxy.answer(/interrupt/, { status: 500 }, { times: 1 })
  await button(page, 'Stop').click()
  await expect(page.getByRole('alert')).toContainText('The backend ran into an error')
  await button(page, 'Stop').click()
  await expectAnswered(page, 'Stopped')
  await expect(composer(page)).toHaveValue('Take another slow turn')

  await composer(page).press('Enter')
  await expect(button(page, 'Stop')).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
})

test('Enter that confirms an input candidate sends nothing, and shortcuts work outside a text box', async ({
  page,
}) => {
  await openApp(page, 'faults')
  await composer(page).fill('残高')
  for (const confirm of [{ isComposing: true }, { isComposing: false, keyCode: 229 }]) {
    await composer(page).dispatchEvent('keydown', { key: 'Enter', ...confirm })
  }
  await composer(page).press('Shift+Enter')
  await composer(page).pressSequentially('ok')
  await expect(composer(page)).toHaveValue('残高\nok')
  await expect(threadLinks(page)).toHaveCount(0)

  await composer(page).press('Enter')
  await expect(transcript(page)).toContainText('残高\nok')
  await expect(composer(page)).toHaveValue('')
  await expectAnswered(page, 'I follow a script')

  await composer(page).blur()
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

test('live text is followed until one wheel notch up, and again on request', async ({
  page,
  startProxy,
}) => {
  const stream = await startLiveReply(page, await startProxy())
  const grow = (last) => stream(`${'\n\nMore text.'.repeat(40)}\n\n${last}`)
  async function scrollUpOneNotch() {
    await transcript(page).hover()
    await page.mouse.wheel(0, -100)
    await expect.poll(() => gapToEnd(page)).toBeCloseTo(100, -0.5)
    return transcript(page).evaluate((log) => log.scrollTop)
  }
  grow('```\nconst first = 1\n```')
  await expect(transcript(page).locator('pre', { hasText: 'const first' })).toBeInViewport()

  const top = await scrollUpOneNotch()
  grow('Second')
  await expect.poll(() => gapToEnd(page)).toBeGreaterThan(500)
  expect(await transcript(page).evaluate((log) => log.scrollTop)).toBeCloseTo(top, -1)
  await button(page, 'Jump to latest').click()
  grow('Third')
  await expect(page.getByText('Third')).toBeInViewport()

  await scrollUpOneNotch()
  await page.mouse.wheel(0, 1000)
  await expect(button(page, 'Jump to latest')).toBeHidden()
  grow('Fourth')
  await expect(page.getByText('Fourth')).toBeInViewport()
})

test('500 messages and a 5 MB result keep the page small, and finished rows untouched', async ({
  page,
  startProxy,
}) => {
  await serveLongHistory(page)
  const stream = await startLiveReply(page, await startProxy())
  const finished = transcript(page).locator('.markdown', { hasText: 'Answer 250' })
  const watch = await finished.evaluateHandle((row) => {
    const changes = []
    const all = { subtree: true, childList: true, characterData: true, attributes: true }
    new MutationObserver((records) => changes.push(...records)).observe(row, all)
    return () => ({ changes: changes.length, isConnected: row.isConnected })
  })
  await composer(page).focus()
  for (const letter of 'typed meanwhile') {
    stream(letter.toUpperCase())
    await page.keyboard.type(letter)
  }
  await expect(transcript(page)).toContainText('TYPED MEANWHILE')
  await expect(composer(page)).toHaveValue('typed meanwhile')
  expect(await watch.evaluate((read) => read())).toEqual({ changes: 0, isConnected: true })
  expect(await transcript(page).locator('*').count()).toBeLessThan(1000)

  await expect(transcript(page)).not.toContainText('ffff')
  await transcript(page).getByText('lookup_250').click()
  await expect(transcript(page)).toContainText('the rest is in the trace')
  expect((await transcript(page).textContent()).length).toBeLessThan(20_000)
  await transcript(page).press('Home')
  await expect(transcript(page).getByText('Question 1', { exact: true })).toBeInViewport()
})

test('a tool row that is opened at the end keeps its heading in view', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 500 })
  await openApp(page, 'swap')
  await say(page, 'Quote 100 USDC for WETH')
  await expectAnswered(page, 'WETH')
  const heading = transcript(page).locator('summary', { hasText: 'get_quote' })
  await heading.click()
  await expect(button(page, 'Jump to latest')).toBeVisible()
  await expect(heading).toBeInViewport({ ratio: 0.9 })
  await button(page, 'Jump to latest').click()
  await expect.poll(() => gapToEnd(page)).toBeLessThan(8)
  await expect(heading).not.toBeInViewport()
})
