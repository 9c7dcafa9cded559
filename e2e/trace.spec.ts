import { expect } from '@playwright/test'
import { ask, openApp } from './support/chat.ts'
import { button, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const trace = (page) => page.getByRole('list', { name: 'Trace' })
const viewer = (page, name) => trace(page).getByRole('region', { name })
const openTrace = (page) => page.getByRole('tab', { name: 'Trace' }).click()

test('Monaco loads on demand, and shows and copies every digit', async ({ page, context }) => {
  const digits = `${2n ** 256n - 1n}`
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const editorFiles = []
  context.on('request', (request) => {
    if (/monaco|editor|worker/.test(request.url())) editorFiles.push(request.url())
  })
  await openApp(page, 'faults')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
  await transcript(page).getByText('echo_amount').click()
  await expect(transcript(page).locator('details pre')).toContainText([digits, digits])
  expect(editorFiles).toEqual([])

  await button(page, 'Open in trace').click()
  for (const name of ['Arguments', 'Result']) {
    // The number wraps over several lines.
    const wrapped = new RegExp([...digits].join('\\s*'))
    await expect(viewer(page, name).locator('.view-lines')).toContainText(wrapped)
    await button(page, `Copy ${name.toLowerCase()}`).click()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`": ${digits}`)
  }
  expect(editorFiles).not.toEqual([])
  await page.getByLabel('Search the trace').fill('no such thing')
  await expect(viewer(page, 'Result')).toBeHidden()
  await button(page, 'Open in trace').click()
  await expect(viewer(page, 'Result')).toBeVisible()

  await ask(page, 'Emit an unknown event', 'of an unknown type')
  await trace(page)
    .getByRole('button', { name: /weather_changed Unknown event/ })
    .click()
  await expect(viewer(page, 'Event').locator('.view-lines')).toContainText('sunny')

  await ask(page, 'Return a 5 MB tool result', 'should stay quick')
  await page.getByLabel('Search the trace').fill('000c34f')
  await trace(page)
    .getByRole('button', { name: /export_rows/ })
    .click()
  await expect(viewer(page, 'Result').getByText('49999')).toBeInViewport()
  await page.getByLabel('Find in result').fill('1234,')
  await expect(viewer(page, 'Result')).toContainText('1 of 5')
  await page.getByLabel('Find in result').press('Enter')
  await expect(viewer(page, 'Result').getByText(' 11234,')).toBeInViewport()
})

test('a sub-agent nests, an asynchronous result updates its call, and search narrows', async ({
  page,
}) => {
  await openApp(page, 'vaults')
  await ask(page, 'Compare the vaults', 'advertises the higher rate')
  const subAgent = transcript(page).getByRole('listitem').filter({ hasText: 'Research the vaults' })
  await expect(subAgent.getByText('get_vault')).toHaveCount(2)
  const ranking = transcript(page).locator('details', { hasText: 'rank_vaults' })
  await expect(ranking.getByRole('img', { name: 'done' })).toHaveCount(1)
  await ranking.click()
  await expect(ranking).toContainText('"ranking"')

  await openTrace(page)
  await expect(trace(page).locator('code')).toContainText([
    'user',
    'task',
    'get_vault',
    'get_vault',
    'rank_vaults',
    'agent',
  ])
  await page.getByLabel('Search the trace').fill('SHARE_PRICE')
  await expect(trace(page).locator('code')).toHaveText(['get_vault', 'get_vault'])
  await trace(page).getByRole('button').first().click()
  await expect(viewer(page, 'Result').locator('.findMatch').first()).toBeVisible()
})

test("a slow turn is drawn on the backend's clock, and without Monaco the text still shows", async ({
  page,
  guards,
}) => {
  guards.allowErrors(/monaco/)
  await page.route('**/monaco*.js', (route) => route.abort())
  await openApp(page, 'faults')
  await ask(page, 'Take a slow turn of 3 s', 'That took 3 s.')
  await openTrace(page)
  await expect(page.getByRole('figure', { name: 'Where the time went' })).toContainText(
    /Model [3-9] s/,
  )

  await ask(page, 'Fail a tool call', 'no price to give')
  await expect(transcript(page).getByRole('img', { name: 'failed' })).toBeVisible()
  await trace(page)
    .getByRole('button', { name: /get_price/ })
    .click()
  await expect(viewer(page, 'Arguments')).toContainText('The editor did not load')
  await expect(viewer(page, 'Arguments')).toContainText('ETH/USD')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
})
