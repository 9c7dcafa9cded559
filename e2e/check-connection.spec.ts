import { serveStatic } from '@hono/node-server/serve-static'
import { expect } from '@playwright/test'
import { Hono } from 'hono'
import { listen } from '#sandbox/http/listen.ts'
import { button, say } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const dialog = (page) => page.getByRole('dialog', { name: 'Check connection' })
const step = (page, name) => dialog(page).getByRole('listitem', { name, exact: true })
const open = { 'Access-Control-Allow-Origin': '*' }

async function check(page) {
  await page.getByRole('button', { name: /^Connection:/ }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Check connection' }).click()
}

test.beforeEach(({ guards }) => guards.allowErrors(/Failed to load resource|CORS policy/))

test('the sandbox passes, and only a test message proves credit', async ({ page }) => {
  await page.goto('/')
  await check(page)
  await expect(dialog(page).getByRole('status')).toContainText('Still unproven: Credit.')
  await expect(step(page, 'CORS')).toContainText('Passed')
  await expect(step(page, 'Credit')).toContainText('Not checked')
  await button(page, 'Send a test message').click()
  await expect(dialog(page).getByRole('status')).toHaveText('Every check passed')
  await expect(dialog(page)).not.toContainText('may still be on the backend')
})

test("the builder's debt is taken from the last failed send", async ({ page }) => {
  await page.goto('/?app=faults')
  await say(page, "Run up the builder's debt")
  await expect(page.getByRole('alert')).toContainText('builder owes')
  await check(page)
  await expect(dialog(page).getByRole('alert')).toContainText('The builder has to pay')
})

test('nothing listening', async ({ page }) => {
  const server = await listen(() => new Response(), 0)
  await server.stop()
  await page.goto(`/?backend=${server.url}`)
  await check(page)
  await expect(dialog(page).getByRole('alert')).toContainText('Nothing answers at')
  await expect(dialog(page)).toContainText("The browser can't tell")
  await expect(dialog(page)).not.toContainText('Passed')
})

const refusals = {
  'every request': [() => Response.json([]), 'CORS keeps this page from reading it'],
  'preflighted requests alone': [
    ({ method }) =>
      method === 'OPTIONS'
        ? new Response(null, { status: 204 })
        : Response.json([], { headers: open }),
    'Plain requests pass, but the CORS preflight',
  ],
}

for (const [name, [handler, cause]] of Object.entries(refusals)) {
  test(`CORS refuses ${name}`, async ({ page, context, servers }) => {
    const server = await listen(handler, 0)
    servers.push(server)
    await context.grantPermissions(['clipboard-read', 'clipboard-write'])
    await page.goto(`/?backend=${server.url}`)
    await check(page)
    await expect(dialog(page).getByRole('alert')).toContainText(cause)
    await expect(step(page, 'Reach')).toContainText('Passed')
    await button(page, 'Copy the proxy command').click()
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toBe(`npm start -- --proxy ${server.url}`)
  })
}

for (const [name, headers, words] of [
  ['shows', open, 'The backend has moved'],
  ['hides', {}, "can't tell this from a web page that is no API, or from a retired host"],
]) {
  test(`a retired host that ${name} its redirect`, async ({ page, playground, servers }) => {
    const Location = playground.info.backendUrl
    const server = await listen(
      () => new Response(null, { status: 308, headers: { ...headers, Location } }),
      0,
    )
    servers.push(server)
    await page.goto(`/?backend=${server.url}`)
    await check(page)
    await expect(dialog(page)).toContainText(words)
  })
}

test('a web page that anyone may read is not blamed on CORS', async ({ page, servers }) => {
  const headers = { ...open, 'Content-Type': 'text/html' }
  const server = await listen(() => new Response('<h1>Welcome</h1>', { headers }), 0)
  servers.push(server)
  await page.goto(`/?backend=${server.url}`)
  await check(page)
  await expect(dialog(page).getByRole('alert')).toContainText('a web page, not with data')
})

test('mixed content is named before anything is sent', async ({
  page,
  playground,
  servers,
  startProxy,
}) => {
  const files = new Hono().use(serveStatic({ root: process.env.PAGE_DIR ?? 'dist/page' }))
  const staticHost = await listen(files.fetch, 0)
  servers.push(staticHost)
  const securePage = await startProxy({ target: staticHost.url, secure: true })
  const backend = await startProxy()
  await page.goto(`${securePage.url}/?backend=${backend.url.replace('127.0.0.1', 'outside.test')}`)
  // The link stays untrusted, so any attempt that the guards catch is the check's own.
  await button(page, 'Not now').click()
  await button(page, 'Choose a backend').click()
  await page.getByLabel('Backend URL').fill(playground.info.backendUrl)
  await button(page, 'Check connection').click()
  await expect(dialog(page).getByRole('status')).toBeVisible()
  await page.goBack()
  await page.goBack()
  await expect(dialog(page).getByRole('alert')).toContainText('mixed content')
  expect(backend.requests).toEqual([])
})
