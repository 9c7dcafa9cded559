import { readFile } from 'node:fs/promises'
import { expect } from '@playwright/test'
import { composer, openApp, threadLinks } from './support/chat.ts'
import { downloaded } from './support/downloaded.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  stage,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const swap = { app: 'swap', prompt: 'Swap 100 USDC for WETH' }
const alert = (page) => page.getByRole('alert')

// A store is laid down from a plain file of the origin, which names no icon.
test.beforeEach(({ guards }) => guards.allowErrors(/favicon\.ico/))

/** The fixtures name the sandbox's usual ports, and a test's sandbox has free ones. */
async function fixture(name, { info }) {
  const text = await readFile(`e2e/fixtures/store-v1-${name}.json`, 'utf8')
  return text
    .replaceAll('http://127.0.0.1:4665', info.backendUrl)
    .replaceAll('http://127.0.0.1:4666', info.chain.rpcUrl)
}

async function openData(page) {
  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Stored data' }).click()
}

async function exported(page) {
  await openData(page)
  const text = await downloaded(page, 'Export')
  await button(page, 'Close').click()
  return text
}

const picker = (page) => page.getByRole('dialog').locator('input[type=file]')
const choose = (page, text) =>
  picker(page).setInputFiles({ name: 'a.json', mimeType: 'text/json', buffer: Buffer.from(text) })

async function importText(page, text) {
  await openData(page)
  await choose(page, text)
  await Promise.all([page.waitForEvent('load'), button(page, 'Import and reload').click()])
}

/** Both kinds of storage as JSON, each row beside its key. */
const readStore = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)))
    const db = await result(indexedDB.open('aomi-playground'))
    const stores = {}
    for (const name of db.objectStoreNames) {
      const store = db.transaction(name).objectStore(name)
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(result))
      const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath])
      const { keyPath, autoIncrement } = store
      stores[name] = { keyPath, autoIncrement, indexes, rows: keys.map((k, i) => [k, values[i]]) }
    }
    db.close()
    const local = Object.entries(localStorage).filter(([key]) => /:(drafts|settings)$/.test(key))
    return JSON.stringify(
      { version: db.version, stores, local: Object.fromEntries(local.sort()) },
      (_, value) => (typeof value === 'bigint' ? { $bigint: String(value) } : value),
    )
  })

/** Lays a store down as an earlier release left it, with none of the page's code running. */
async function writeStore(page, text) {
  await page.goto('/playground.json')
  await page.evaluate(async (json) => {
    const { version, stores, local } = JSON.parse(json, (_, value) =>
      value?.$bigint ? BigInt(value.$bigint) : value,
    )
    Object.assign(localStorage, local)
    const request = indexedDB.open('aomi-playground', version)
    request.onupgradeneeded = () => {
      for (const [name, { indexes, rows, ...options }] of Object.entries<never>(stores)) {
        const store = request.result.createObjectStore(name, options)
        for (const [index, path] of indexes) store.createIndex(index, path)
        for (const [key, value] of rows) store.add(value, options.keyPath ? undefined : key)
      }
    }
    await new Promise((ok) => (request.onsuccess = ok))
    request.result.close()
  }, text)
}

async function expectWhole(page) {
  await threadLinks(page).click()
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
  await expectState(cards(page), 'Confirmed')
  await expect(cards(page)).toContainText('− 100 USDC')
  await expect(composer(page)).toHaveValue('Now swap it back')
  await expect(button(page, 'Theme: light')).toBeVisible()
  await page.getByRole('link', { name: 'Journeys' }).click()
  await expect(page.getByRole('status', { name: 'Verdict' })).toHaveText('Passed')
  await page.getByRole('tab', { name: 'History' }).click()
  await expect(page.getByRole('table', { name: 'Pass rates' })).toContainText('100% 1/1')
}

test('a version 1 store opens whole', async ({ page, playground, guards }) => {
  // Its guest's token is not in the fixture.
  guards.allowErrors(/401/)
  await writeStore(page, await fixture('browser', playground))
  await page.goto('/')
  expect(JSON.parse(await exported(page))).toEqual({
    ...JSON.parse(await fixture('export', playground)),
    version: 3,
  })
  await expectWhole(page)
})

test('a version 1 export imports whole, once, in every tab, and asks nothing of a backend', async ({
  page,
  context,
  playground,
}) => {
  const text = await fixture('export', playground)
  const requests = []
  context.on('request', (request) => requests.push(request.url()))
  const other = await context.newPage()
  await Promise.all([page.goto('/'), other.goto('/')])
  await expect(composer(other)).toBeVisible()
  await page.bringToFront()
  await importText(
    page,
    `\ufeff${JSON.stringify(JSON.parse(text), null, 2)}`.replaceAll('\n', '\r\n'),
  )
  await expect(threadLinks(other)).toHaveCount(1)
  await other.close()

  const once = await readStore(page)
  await importText(page, text)
  expect(await readStore(page)).toBe(once)
  expect(JSON.parse(await exported(page))).toEqual({ ...JSON.parse(text), version: 3 })
  await threadLinks(page).click()
  await expect(page.getByText('This thread was imported, so it is read-only.')).toBeVisible()
  await expect(alert(page)).toHaveCount(0)
  await expectWhole(page)
  expect(requests.filter((url) => /chat|withheld/.test(url))).toEqual([])
})

test('an import from another port says where its threads are, and which chains to add again', async ({
  page,
  playground,
  startProxy,
}) => {
  const { url } = await startProxy()
  const place = `on ${new URL(url).host}`
  const data = JSON.parse(
    await fixture('export', { info: { ...playground.info, backendUrl: url } }),
  )
  data.settings.chains = [{ id: 777, name: 'Lab', symbol: 'LAB' }]
  await page.goto(playground.url)
  await openData(page)
  await choose(page, JSON.stringify(data))
  await expect(page.getByRole('dialog')).toContainText('Lab (777, LAB)')
  await expect(page.getByRole('dialog')).toContainText(`1 ${place}`)
  await Promise.all([page.waitForEvent('load'), button(page, 'Import and reload').click()])
  await page.getByRole('link', { name: `1 thread ${place}` }).click()
  await expect(threadLinks(page)).toHaveCount(1)
  await expectState(cards(page), 'Confirmed')
})

test('an export holds no secret, Clear reaches every tab, and an imported card cannot sign', async ({
  page,
  context,
  wallet,
}) => {
  await expectState(await stage(page, swap), 'Ready')
  const [[, { sessionId }]] = JSON.parse(await readStore(page)).stores.threads.rows
  const vault = await page.evaluate(() => localStorage['aomi-playground:guests'])
  const secrets = [sessionId, /"token":"(.+?)"/.exec(vault)[1], `0x${'ab'.repeat(65)}`]
  await composer(page).fill(`Mine: ${secrets.join(' ')}`)
  const text = await exported(page)
  expect(text).toContain(`Mine: [redacted] [redacted] 0x${'00'.repeat(65)}`)
  for (const secret of secrets) expect(text).not.toContain(secret)

  const other = await context.newPage()
  await other.goto('/')
  await expect(threadLinks(other)).toHaveCount(1)
  await page.bringToFront()
  await openData(page)
  await button(page, 'Clear everything').click()
  await Promise.all([
    page.waitForEvent('load'),
    other.waitForEvent('load'),
    button(page, 'Clear for good').click(),
  ])
  for (const tab of [page, other]) {
    await expect(tab.getByText('Your threads will be kept here.')).toBeVisible()
    const left = await tab.evaluate(() => JSON.stringify([localStorage, sessionStorage]))
    expect(left).not.toContain(secrets[1])
  }
  await other.close()

  await importText(page, text)
  await threadLinks(page).click()
  await expect(button(page, 'Start a new thread')).toBeVisible()
  await expect(button(page, 'Copy prompt')).toHaveCount(1)
  await expect(button(page, 'Edit prompt')).toHaveCount(0)
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect(page.getByRole('button', { name: /^Account/ })).toBeVisible()
  await button(cards(page), 'Simulate').click()
  await expect(cards(page)).toContainText('− 100 USDC')
  await expect(button(cards(page), 'Commit')).toBeDisabled()
  await expectState(cards(page), 'Blocked')
  await expect(button(cards(page), 'Commit')).toHaveAccessibleDescription(/read-only/)
  expect(wallet.requestsFor('eth_sendTransaction')).toEqual([])
})

test('a bad file or a full store imports nothing, and a send that was under way arrives at rest', async ({
  page,
  playground,
}) => {
  const text = await fixture('export', playground)
  await page.goto('/')
  await composer(page).fill('Mine')
  await openData(page)
  const stored = async () => {
    const { stores, local } = JSON.parse(await readStore(page))
    return [stores, local['aomi-playground:drafts']]
  }
  const before = await stored()
  await choose(page, text.slice(0, -20))
  await expect(alert(page)).toContainText('not JSON')

  function fillUp() {
    const { add } = IDBObjectStore.prototype
    IDBObjectStore.prototype.add = function (...values) {
      if (this.name === 'runs') throw new DOMException('Full', 'QuotaExceededError')
      return add.apply(this, values)
    }
  }
  await page.route(/data-worker/, async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, body: `(${fillUp})();${await response.text()}` })
  })
  await choose(page, text)
  await button(page, 'Import and reload').click()
  await expect(alert(page)).toContainText('full or blocked')
  expect(await stored()).toEqual(before)
  await page.unroute(/data-worker/)

  const data = JSON.parse(await fixture('export', playground))
  Object.assign(data.journal[0], { running: true, notice: 'due' })
  data.journal[0].steps[1].progress = { state: 'prompting' }
  // A backend that had seen the step land would settle it.
  for (const chunk of data.threads[0].log)
    chunk.events = chunk.events.filter(
      ({ step }) => step?.index !== 1 || step.state !== 'confirmed',
    )
  await page.reload()
  await importText(page, JSON.stringify(data))
  await threadLinks(page).click()
  await expectState(cards(page), 'Unknown')
  await openData(page)
  await button(page, 'Clear everything').click()
  await expect(alert(page.getByRole('dialog'))).toContainText('A send is unresolved')
})

test('Clear waits for an export, and an export that cannot start says so', async ({
  page,
  guards,
}) => {
  guards.allowErrors(/data-worker|404/)
  await page.goto('/')
  await openData(page)
  await button(page, 'Clear everything').click()
  await expect(button(page, 'Clear for good')).toBeEnabled()
  const starting = new Promise((resolve) => page.route(/data-worker/, resolve))
  await button(page, 'Export first').click()
  await expect(button(page, 'Clear for good')).toBeDisabled()
  await (await starting).fulfill({ status: 404 })
  await expect(alert(page)).toContainText('could not be loaded')
})

test('newer data is refused and untouched, and the page works', async ({ page }) => {
  const local = { 'aomi-playground:drafts': '{"version":4,"value":["Later"]}' }
  await writeStore(page, JSON.stringify({ version: 4, stores: {}, local }))
  await openApp(page, 'swap')
  await connectWallet(page, 'Sandbox wallet')
  await say(page, swap.prompt)
  await expectState(cards(page), 'Ready')
  await expect(alert(page).first()).toContainText('newer playground')
  expect(JSON.parse(await readStore(page))).toMatchObject({ version: 4, stores: {}, local })
})

test('a damaged value keeps what reads, and its original', async ({ page }) => {
  const damaged = '{"version":1,"value":{"new":"Still here","other":7}}'
  await page.goto('/playground.json')
  await page.evaluate((text) => localStorage.setItem('aomi-playground:drafts', text), damaged)
  await page.goto('/')
  await expect(alert(page)).toContainText('could not be read')
  await expect(composer(page)).toHaveValue('Still here')
  await composer(page).fill('Changed')
  expect(await page.evaluate(() => Object.values(localStorage))).toContain(damaged)
})

test('a blocked store gives a message, and the page works', async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Denied', 'SecurityError')
        },
      })
    }
  })
  await openApp(page, 'swap')
  await expect(alert(page)).toContainText('full or blocked')
  await connectWallet(page, 'Sandbox wallet')
  await say(page, swap.prompt)
  await expectState(cards(page), 'Ready')
})
