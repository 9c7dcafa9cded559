import { expect } from '@playwright/test'
import { openApp } from './support/chat.ts'
import { button, connectWallet, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

const tab = (page, name) => page.getByRole('tab', { name, exact: true }).click()
const rows = (page) => page.getByRole('list', { name: 'Traffic' }).getByRole('listitem')
const filter = (page, text) =>
  page.getByRole('searchbox', { name: 'Filter the traffic' }).fill(text)
const openConnection = (page) => page.getByRole('button', { name: /^Connection/ }).click()

async function copyCurl(page, text) {
  await filter(page, text)
  await expect(rows(page)).toHaveCount(1)
  await rows(page).getByRole('button').click()
  await button(page, 'Copy as curl').click()
  return page.evaluate(() => navigator.clipboard.readText())
}

/** Everything that the page has stored, apart from the credential store. */
async function stored(page) {
  const { origins } = await page.context().storageState({ indexedDB: true })
  const session = await page.evaluate(() => Object.entries(sessionStorage))
  return JSON.stringify([origins, session.filter(([name]) => !name.endsWith('credentials'))])
}

test('a turn shows as requests and frames, and can be copied as curl', async ({
  page,
  playground,
}) => {
  await openApp(page, 'default')
  await say(page, 'Hello')
  await tab(page, 'Wire')
  await expect(rows(page).filter({ hasText: /^page/ }).first()).toBeVisible()
  const curl = await copyCurl(page, 'POST /v1/agent/chat 20')
  expect(curl).toContain(`'authorization: Bearer '"$AOMI_TOKEN"`)
  expect(curl).toContain(`'origin: ${new URL(playground.url).origin}'`)
  await expect(rows(page)).toContainText('Request id')
  await expect(page.getByRole('region', { name: 'Request', exact: true })).toContainText('Hello')
  await button(page, 'Clear the traffic').click()
  await expect(rows(page)).toHaveCount(0)
})

test('a planted key, token and secret show nowhere and reach no other origin', async ({
  page,
  wallet,
  guards,
  startProxy,
}) => {
  guards.allowErrors(/status of 400/)
  const [backend, other] = [await startProxy(), await startProxy()]
  const [key, secret] = ['planted-app-key-4821', 'planted-secret-9377']
  const sent = []
  page.on('request', (request) => sent.push(request))

  await openApp(page, 'treasury', backend.url)
  await connectWallet(page)
  await openConnection(page)
  await button(page, 'Sign in with wallet').click()
  await expect(page.getByRole('dialog')).toContainText('Signed in as')
  expect(wallet.requestsFor('personal_sign')).toHaveLength(1)
  await page.getByLabel('App key').fill(key)
  await button(page, 'Connect').click()

  await tab(page, 'App')
  const slot = page.getByRole('form', { name: 'Secret PAYROLL_API_KEY' })
  await slot.getByRole('textbox').fill(secret)
  await button(slot, 'Save').click()
  await expect(slot).toContainText('Filled')
  await expect(slot.getByRole('textbox')).toHaveValue('')
  const { headers } = backend.requests.find(({ body }) => body.includes(secret))
  expect(headers['aomi-app-key']).toBe(key)
  const { signature } = JSON.parse(
    backend.requests.find(({ path }) => path.endsWith('verify')).body,
  )
  const planted = [key, secret, headers.authorization.replace('Bearer ', ''), signature]
  const expectClean = (text) => expect(planted.filter((value) => text.includes(value))).toEqual([])

  const echo = `Echo ${planted.join(' ')}`
  const body = JSON.stringify({ error: { code: 'invalid_request', message: echo } })
  const turn = /^POST \/v1\/agent\/chat$/
  backend.answer(turn, { status: 400, body, headers: { 'x-request-id': key } }, { times: 1 })
  await say(page, 'Hello')
  await expect(page.getByRole('alert')).toContainText('Echo [redacted]')
  expectClean(await page.content())

  backend.answer(turn, { status: 307, headers: { location: `${other.url}/v1/agent/chat` } })
  await say(page, 'Hello again')
  await tab(page, 'Wire')
  await expect(rows(page).filter({ hasText: 'Redirect' }).first()).toBeVisible()
  expect(other.requests).toEqual([])

  for (const value of planted) {
    await filter(page, 'Echo [redacted]')
    await expect(rows(page)).toHaveCount(1)
    await filter(page, value)
    await expect(rows(page)).toHaveCount(0)
  }
  for (const request of ['"PAYROLL_API_KEY":"', 'siwe/verify', 'Echo']) {
    const curl = await copyCurl(page, request)
    expect(curl).toContain('"$AOMI_')
    expectClean(curl + (await page.content()))
  }

  await openConnection(page)
  await page.getByLabel('Backend URL').fill(other.url)
  await button(page, 'Connect').click()
  await say(page, 'Hello there')
  await expect(transcript(page).getByRole('list')).toBeVisible()
  expectClean(JSON.stringify(other.requests))
  expectClean(page.url() + (await stored(page)))
  for (const request of sent) {
    expectClean(request.url())
    if (new URL(request.url()).origin === backend.url) continue
    expectClean(JSON.stringify([request.headers(), request.postData()]))
  }
})
