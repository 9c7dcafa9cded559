import { expect } from '@playwright/test'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { startCommand } from './support/start-command.ts'

const appList = (page) => page.getByRole('navigation', { name: 'Apps' })

/** This name is on loopback too, but the page takes it for a hosted backend's. */
const hosted = (proxy) => proxy.url.replace('127.0.0.1', 'hosted.localhost')

test('a typed id and the chosen model go out with the turn', async ({ page, startProxy }) => {
  const proxy = await startProxy()
  await page.goto(`/?backend=${proxy.url}`)
  await page.getByRole('combobox', { name: 'Model' }).selectOption('scripted-instant')
  await page.getByRole('searchbox', { name: 'Search Apps' }).fill('2')
  await page.keyboard.press('Enter')
  await say(page, 'Quote 100 USDC for WETH')
  await expect(transcript(page)).toContainText('get_quote')
  const { body } = proxy.requests.find(({ path }) => path === '/v1/agent/chat')
  expect(JSON.parse(body)).toMatchObject({
    applicationId: 2,
    app: 'swap',
    model: 'scripted-instant',
  })
})

test('the list shows what the backend says of each App, and no other stands in for one', async ({
  page,
  guards,
  startPlayground,
}) => {
  guards.allowErrors(/status of 404/)
  const { url } = await startPlayground({ listsUnreadyApps: true })
  await page.goto(`${url}/?app=nonesuch`)
  await expect(page.getByRole('button', { name: 'Connection: Sandbox, Connected' })).toBeVisible()
  await expect(page.getByText("nonesuch is not in this backend's list")).toBeVisible()
  await say(page, 'Hello')
  await expect(page.getByRole('alert')).toContainText('The backend does not know this App.')
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Hello')
  await expect(page.getByRole('navigation', { name: 'Threads' }).getByRole('link')).toHaveCount(0)

  for (const [app, badge, notice] of [
    ['inactive-example', 'Inactive', 'is inactive'],
    ['loading-example', 'Loading', 'is still loading'],
    ['invoices', 'Private', 'is private'],
  ]) {
    const link = appList(page).getByRole('link', { name: new RegExp(`^${app}`) })
    await expect(link).toContainText(badge)
    await link.click()
    await expect(page.getByText(`${app} ${notice}`)).toBeVisible()
  }
  await page.getByRole('searchbox', { name: 'Search Apps' }).fill('VAUL')
  await expect(appList(page).getByRole('listitem')).toHaveText([/^vaultsCompares two USDC vaults/])
})

test('a key opens the private App, whose ids-only staging gets its details on commit', async ({
  page,
  playground,
}) => {
  await page.goto('/?app=invoices')
  await page.getByRole('button', { name: /^Connection/ }).click()
  await page.getByLabel('App key').fill(` ${playground.info.appKey} `)
  await button(page, 'Connect').click()
  await connectWallet(page, 'Sandbox wallet')
  await say(page, 'Pay invoice INV-1042')
  await simulateAndCommit(cards(page).first())
  await expectState(cards(page), 'Confirmed')
  expect(page.url()).not.toContain(playground.info.appKey)
})

test('a link to a hosted backend asks first, then offers a wallet sign-in', async ({
  page,
  wallet,
  startProxy,
}) => {
  const proxy = await startProxy({ secure: true })
  const link = `/?backend=${hosted(proxy)}&app=default`
  await page.goto(link)
  await expect(page.getByRole('heading', { name: 'Connect to this backend?' })).toBeVisible()
  expect(proxy.requests).toEqual([])
  await button(page, 'Trust and connect').click()

  await connectWallet(page)
  await button(page, 'Sign in with wallet').click()
  await expect(page.getByText(/Signed in as .* 30 min left/)).toBeVisible()
  await say(page, 'What are my balances?')
  await expect(transcript(page).getByRole('table')).toContainText('10,000')
  expect(wallet.requestsFor('personal_sign')).toHaveLength(1)
  expect(proxy.requests.filter(({ path }) => path.includes('guest'))).toEqual([])

  // The same account in a browser that has stored nothing gets its thread back.
  await page.evaluate(() => void indexedDB.deleteDatabase('aomi-playground'))
  await page.waitForURL('/')
  await page.goto(link)
  await button(page, 'Trust and connect').click()
  await button(page, 'Sign in with wallet').click()
  await page.getByRole('link', { name: /What are my balances/ }).click()
  await expect(transcript(page).getByRole('table')).toContainText('10,000')
})

test('a guest on a hosted backend sees the time left, and keeps its sign-in', async ({
  page,
  startProxy,
}) => {
  const proxy = await startProxy({ secure: true })
  await page.goto('/')
  await page.getByRole('button', { name: /^Connection/ }).click()
  await page.getByLabel('Backend URL').fill(hosted(proxy))
  await button(page, 'Connect').click()
  await button(page, 'Continue as guest').click()
  await say(page, 'Hello')
  await expect(page.getByText('Guest · 30 min left')).toBeVisible()
  await page.reload()
  await button(page, 'New thread').click()
  await say(page, 'Hello again')
  await expect(transcript(page).getByRole('list')).toBeVisible()
  expect(proxy.requests.filter(({ path }) => path.includes('guest'))).toHaveLength(1)
})

test('the page chats through --proxy, with a backend started with --protocol', async ({
  page,
  servers,
  guards,
}) => {
  // Detection asks for a route that G3 lacks.
  guards.allowErrors(/\/api\/public\/catalog/)
  const target = await startCommand(servers, ['--port=0', '--protocol', 'g3'])
  const flags = ['--port=0', '--proxy', `${target.urlOf('Sandbox backend')}/v1/`]
  const { url, urlOf } = await startCommand(servers, flags)
  await page.goto(url)
  const turn = page.waitForRequest(`${urlOf('Proxy')}/v1/agent/chat`)
  await say(page, 'What are my balances?')
  expect((await turn).postData()).toContain('aomi/main')
  await expect(transcript(page)).toContainText(/connect a wallet/i)
})
