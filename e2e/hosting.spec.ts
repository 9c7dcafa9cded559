import { mkdir, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { serveStatic } from '@hono/node-server/serve-static'
import { expect, test as unguarded } from '@playwright/test'
import { Hono } from 'hono'
import { listen } from '#sandbox/http/listen.ts'
import { button, cards, connectWallet, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { saveAndSkipToEnd } from './support/saved-page.ts'

const pageDir = resolve(process.env.PAGE_DIR ?? 'dist/page')
const base = '/some/deep/path/'

/** A plain file host, which sends no security headers and has nothing outside `base`. */
async function host(servers, playgroundJson) {
  const app = new Hono()
    .get('/outer', (c) =>
      c.html(
        `<link rel="icon" href="data:,"><iframe src="${c.req.query('src')}" width="1400" height="860"></iframe>`,
      ),
    )
    .get(`${base}playground.json`, playgroundJson)
    .get(
      `${base}*`,
      serveStatic({ root: pageDir, rewriteRequestPath: (path) => path.replace(base, '/') }),
    )
  const server = await listen(app.fetch, 0)
  servers.push(server)
  return server.url
}

test('the page works under a deep path, where playground.json is missing, or HTML', async ({
  page,
  servers,
  playground,
  guards,
}) => {
  guards.allowErrors(/404.*playground\.json/)
  let playgroundJson = (c) => c.notFound()
  const url = `${await host(servers, (c) => playgroundJson(c))}${base}`
  await page.goto(`${url}?app=faults&backend=${playground.info.backendUrl}`)
  await say(page, 'Return a huge integer')
  await expect(transcript(page)).toContainText('Every digit should survive')
  playgroundJson = (c) => c.html('<!doctype html><title>Home</title>')
  await page.reload()
  await transcript(page).getByText('echo_amount').click()
  await button(page, 'Open in trace').click()
  await expect(page.locator('.view-lines').first()).toContainText('1157920892')
  await expect
    .poll(() => page.workers().map((worker) => worker.url()))
    .toContainEqual(expect.stringContaining(`${url}assets/json.worker`))
  expect(page.url()).toContain(url)

  await button(page, 'Share').click()
  await saveAndSkipToEnd(page)
  await expect(transcript(page)).toContainText('Every digit should survive')
})

test('framed by another origin, no wallet is asked to sign', async ({
  page,
  servers,
  playground,
  wallet,
}) => {
  const url = await host(servers, (c) => c.json({ sandbox: playground.info }))
  const outer = await host(servers, (c) => c.notFound())
  await page.goto(`${outer}/outer?src=${url}${base}?app=swap`)
  const frame = page.frameLocator('iframe')
  await connectWallet(frame)
  await say(frame, 'Swap 100 USDC for WETH')
  const card = cards(frame).first()
  await button(card, 'Simulate').click()
  await expect(card).toContainText('Passed')
  await expect(button(card, 'Commit')).toBeDisabled()
  await expect(button(card, 'Commit')).toHaveAccessibleDescription(/does not sign inside a frame/)

  await frame.getByRole('button', { name: /^Connection/ }).click()
  await button(frame, 'Sign in with wallet').click()
  await expect(frame.getByRole('dialog')).toContainText('does not sign inside a frame')
  expect(wallet.requestsFor('personal_sign')).toEqual([])
})

/** A profile with Chromium's setting "Don't allow sites to save data on your device". */
const withSiteDataBlocked = test.extend({
  async context({ playwright, launchOptions, baseURL, viewport }, use, testInfo) {
    const profile = testInfo.outputPath('profile')
    const preferences = { profile: { default_content_setting_values: { cookies: 2 } } }
    await mkdir(join(profile, 'Default'), { recursive: true })
    await writeFile(join(profile, 'Default/Preferences'), JSON.stringify(preferences))
    const options = { ...launchOptions, baseURL, viewport }
    const context = await playwright.chromium.launchPersistentContext(profile, options)
    await use(context)
    await context.close()
  },
})

withSiteDataBlocked('denied storage, the page says so and still chats', async ({ page }) => {
  await page.goto('/')
  await expect(page.getByRole('alert')).toContainText('blocked')
  await say(page, 'Hello')
  await expect(transcript(page).getByRole('list')).toBeVisible()
})

unguarded('on plain http, the page says what to do', async ({ page }) => {
  // Loopback counts as secure, so the files are handed over under a name, with no connection.
  await page.route('**/*', (route) =>
    route.fulfill({ path: join(pageDir, new URL(route.request().url()).pathname) }),
  )
  await page.goto('http://playground.test/index.html', { waitUntil: 'networkidle' })
  await expect(page.getByRole('alert')).toContainText(/plain http.* https:/)
  await expect(page.getByRole('button')).toHaveCount(0)
})

unguarded('opened as a file, the page says what to do', async ({ page }) => {
  await page.goto(pathToFileURL(join(pageDir, 'index.html')).href)
  await expect(page.getByRole('alert')).toContainText(/from a file.* serve this folder/)
})
