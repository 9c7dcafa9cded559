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

test("the sandbox passes, a test message proves credit, and a failed send shows the builder's debt", async ({
  page,
}) => {
  await page.goto('/')
  await check(page)
  await expect(dialog(page).getByRole('status')).toContainText('Still unproven: Credit.')
  await expect(step(page, 'CORS')).toContainText('Passed')
  await expect(step(page, 'Credit')).toContainText('Not checked')
  await button(page, 'Send a test message').click()
  await expect(dialog(page).getByRole('status')).toHaveText('Every check passed')
  await expect(dialog(page)).not.toContainText('may still be on the backend')

  await button(dialog(page), 'Close').click()
  await page.getByRole('link', { name: /^faults/ }).click()
  await say(page, "Run up the builder's debt")
  await expect(page.getByRole('alert')).toContainText('builder owes')
  await check(page)
  await expect(dialog(page).getByRole('alert')).toContainText('The builder has to pay')
})

test('what the browser keeps from the page is told apart, or owned up to', async ({
  page,
  context,
  playground,
  servers,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  let answer = () => Response.json([])
  const server = await listen((request) => answer(request), 0)
  servers.push(server)
  await page.goto(`/?backend=${server.url}`)
  await check(page)
  const alert = dialog(page).getByRole('alert')
  async function checkAgain(next) {
    answer = next
    await button(dialog(page), 'Check again').click()
  }

  async function expectCors(cause) {
    await expect(alert).toContainText(cause)
    await expect(step(page, 'Reach')).toContainText('Passed')
    await page.evaluate(() => navigator.clipboard.writeText(''))
    await button(page, 'Copy the proxy command').click()
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toBe(`npm start -- --proxy ${server.url}`)
  }
  await expectCors('CORS keeps this page from reading it')
  await checkAgain(({ method }) =>
    method === 'OPTIONS'
      ? new Response(null, { status: 204 })
      : Response.json([], { headers: open }),
  )
  await expectCors('Plain requests pass, but the CORS preflight')

  const Location = playground.info.backendUrl
  for (const [headers, words] of [
    [open, 'The backend has moved'],
    [{}, "can't tell this from a web page that is no API, or from a retired host"],
  ]) {
    const redirect = { ...headers, Location, 'Cache-Control': 'no-store' }
    await checkAgain(() => new Response(null, { status: 308, headers: redirect }))
    await expect(dialog(page)).toContainText(words)
  }

  const headers = { ...open, 'Content-Type': 'text/html' }
  await checkAgain(() => new Response('<h1>Welcome</h1>', { headers }))
  await expect(alert).toContainText('a web page, not with data')

  await servers.pop().stop()
  await checkAgain()
  await expect(alert).toContainText('Nothing answers at')
  await expect(dialog(page)).toContainText("The browser can't tell")
  await expect(dialog(page)).not.toContainText('Passed')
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
