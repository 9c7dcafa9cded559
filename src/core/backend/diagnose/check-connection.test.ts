import { afterAll, expect, onTestFinished, test } from 'vitest'
import { listen } from '#sandbox/http/listen.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { servePage } from '../../../cli/serve-page.ts'
import { createBackend } from '../create-backend.ts'
import { inPage, json } from '../testing/client.ts'
import { checkConnection } from './check-connection.ts'
import { firstFailure, steps } from './report.ts'
import { sendTestMessage } from './send-test-message.ts'

const sandboxes = new Map()
afterAll(() => Promise.all([...sandboxes.values()].map((sandbox) => sandbox.stop())))

async function proxied(protocol = 'g2') {
  if (!sandboxes.has(protocol))
    sandboxes.set(protocol, await startSandbox({ protocol, listsUnreadyApps: true }))
  const proxy = await startFaultProxy(sandboxes.get(protocol).info.backendUrl)
  onTestFinished(proxy.stop)
  return proxy
}

async function serve(handler) {
  const server = await listen(handler, 0)
  onTestFinished(server.stop)
  return server
}

const goodKey = 'sandbox-app-key'

function check({ url }, { key, held = [], ...options } = {}) {
  return checkConnection({
    url,
    fetch,
    hasKey: key !== undefined,
    connect: (protocol) => createBackend(protocol, { url, appKey: () => key, clientId: url }),
    signIn: async (backend) => (held[0] ??= await backend.signInAsGuest()),
    dropToken: () => held.shift(),
    ...options,
  })
}

async function checkAndSend(server, options?) {
  const { subject, report } = await check(server, options)
  return sendTestMessage(subject, report)
}

const statuses = ({ report }) => steps.map((step) => report[step].status).join(' ')
const writes = ({ requests }) =>
  requests.filter(({ method }) => method !== 'GET').map(({ method, path }) => `${method} ${path}`)

function cause({ report }) {
  const failure = firstFailure(report)
  const step = steps.find((each) => report[each] === failure)
  return failure && `${step}: ${failure.error.message} ${failure.error.hint}`
}

test('a sound backend passes with one sign-in and no turn, and credit stays unproven', async () => {
  const proxy = await proxied()
  const held = []
  await check(proxy, { held })
  expect(statuses(await check(proxy, { held }))).toBe(
    'passed inapplicable passed passed passed passed inapplicable inapplicable unchecked',
  )
  expect(writes(proxy)).toEqual(['POST /api/auth/sign-in/anonymous'])
})

test('nothing listening leaves every later step unchecked', async () => {
  const server = await listen(() => new Response(), 0)
  await server.stop()
  const result = await check(server)
  expect(cause(result)).toMatch(/^reach: Nothing answers at 127/)
  expect(statuses(result)).toBe(`failed${' unchecked'.repeat(8)}`)
})

test('a server that never answers', async () => {
  const server = await serve(() => new Promise(() => {}))
  expect(cause(await check(server, { probeTimeoutMs: 50 }))).toMatch(/^reach: .* in time/)
})

test('an address that the browser would block is sent nothing', async () => {
  const { url, requests } = await proxied()
  const blocked = { url: url.replace('127.0.0.1', '[::ffff:127.0.0.1]') }
  const result = await check(blocked, { pageOrigin: 'https://page.test' })
  expect(cause(result)).toMatch(/^reach: .*mixed content/)
  expect(requests).toEqual([])
})

test('a retired host', async () => {
  const portal = await proxied()
  const server = await serve(() => Response.redirect(portal.url, 308))
  expect(cause(await check(server))).toMatch(/^reach: The backend has moved/)
  expect(portal.requests).toEqual([])
})

test('a web page', async () => {
  const proxy = await proxied()
  proxy.answerHtml(/./, { status: 200 })
  expect(cause(await check(proxy))).toMatch(/^protocol: .*a web page/)
})

test('the raw backend, which lists Apps and has no chat routes', async () => {
  const proxy = await proxied()
  proxy.answer(({ path }) => !path.startsWith('/api/thread/apps'), { status: 404 })
  expect(cause(await check(proxy))).toMatch(/^protocol: .*raw backend.*Use the portal/)
})

test('a chosen protocol that the backend does not speak is not passed', async () => {
  const { report } = await check(await proxied(), { protocol: 'g3' })
  expect(report.protocol).toMatchObject({
    status: 'unchecked',
    note: expect.stringContaining('looks like Agent API G2'),
  })
})

test.for([
  ['protocol', /./],
  ['signIn', /auth/],
])('a rate limit at %s comes with its wait', async ([step, match]) => {
  const proxy = await proxied()
  proxy.answer(match, json({ error: 'rate_limited' }, 429, { 'Retry-After': '1200' }))
  expect(cause(await check(proxy))).toBe(
    `${step}: The backend is limiting requests. Try again in 20 minutes.`,
  )
})

test("a guest's dead token is renewed, and a wallet's is not exchanged for a guest's", async () => {
  const proxy = await proxied()
  const dead = { userId: 'gone', token: 'dead' }
  const wallet = { ...dead, address: `0x${'1'.repeat(40)}` }
  expect(cause(await check(proxy, { held: [wallet] }))).toMatch(/^signIn: The sign-in has ended/)
  expect(writes(proxy)).toEqual([])
  expect((await check(proxy, { held: [dead] })).report.signIn.status).toBe('passed')
})

test.for([
  ['g2', 'nonesuch', undefined, /^app: .*not in this backend's list.*server_tags/],
  ['g2', 'inactive-example', undefined, /^app: .*not active/],
  ['g2', 'loading-example', undefined, /^app: .*still loading/],
  ['g2', 'invoices', undefined, /^key: .*no key is set/],
  ['june', 'nonesuch', undefined, /^app: .*server_tags/],
  ['g3', 'swap', undefined, /^app: .*publisher\/name/],
])('%s: reads find the fault of %s with key %s', async ([protocol, app, key, expected]) => {
  expect(cause(await check(await proxied(protocol), { app, key }))).toMatch(expected)
})

test.for(['g2', 'g3', 'june'])(
  '%s: reads prove a good key, which spoils no public App',
  async (protocol) => {
    const proxy = await proxied(protocol)
    const { report } = await check(proxy, { app: 'invoices', key: goodKey })
    expect([report.app.status, report.key.status]).toEqual(['passed', 'passed'])
    expect(cause(await check(proxy, { key: goodKey }))).toBeUndefined()
  },
)

test.for([
  ['g2', 'invoices'],
  ['g3', 'sandbox/invoices'],
  ['june', 'invoices'],
])('%s: reads find a wrong key, which spoils no public App', async ([protocol, app]) => {
  const proxy = await proxied(protocol)
  expect(cause(await check(proxy, { app, key: 'wrong' }))).toMatch(/^key: .*refused the App key/)
  expect(cause(await check(proxy, { key: 'wrong' }))).toBeUndefined()
})

test("a playground's page is known for one, from another local page too", async () => {
  const { url: backendUrl } = await proxied()
  const sandbox = { backendUrl, launchToken: 'private' }
  const page = await servePage({ port: 0, pageDir: import.meta.dirname, sandbox })
  onTestFinished(page.stop)
  const url = new URL(page.url).origin
  for (const options of [{}, inPage]) {
    expect(cause(await check({ url }, options))).toBe(
      `reach: This is a playground's page, not a backend. Its backend is at ${backendUrl}.`,
    )
  }
  const read = (Origin) => fetch(`${url}/playground-backend.json`, { headers: { Origin } })
  expect(await (await read(inPage.pageOrigin)).json()).toEqual({ sandbox: { backendUrl } })
  expect((await read('https://page.test')).status).toBe(403)
})

test('a June backend at a wrong path answers, although it refuses a newer header', async () => {
  const proxy = await proxied('june')
  proxy.dropRequest(/api\/thread/)
  expect(cause(await check({ url: `${proxy.url}/wrong` }))).toMatch(/^protocol: Something.*path/)
})

test("a gateway's 502 is a server error", async () => {
  const proxy = await proxied()
  proxy.answerHtml(/./)
  expect(cause(await check(proxy))).toMatch(/^protocol: The backend ran into an error/)
})

test('a key that no read puts to the test is not passed', async () => {
  const proxy = await proxied()
  proxy.answer(/pipeline|models/, json({ error: 'insufficient_scope' }, 403))
  expect((await check(proxy, { app: 'invoices', key: 'wrong' })).report.key.status).toBe(
    'unchecked',
  )
})

test('a required secret fails until it is filled, and a guest cannot check it', async () => {
  const apps = [{ name: 'treasury', secrets: [{ name: 'PAYROLL_API_KEY', required: true }] }]
  const [june, g2] = [await proxied('june'), await proxied()]
  june.answer(/control\/apps/, json(apps))
  g2.answer(/apps$/, json(apps))
  const app = 'treasury'
  const result = await check(june, { app })
  expect(cause(result)).toMatch(/^secrets: treasury is missing a secret: PAYROLL_API_KEY/)
  await result.subject.backend.secrets.fill({ name: app }, { PAYROLL_API_KEY: 'value' })
  expect((await check(june, { app })).report.secrets.status).toBe('passed')
  expect((await check(g2, { app })).report.secrets.status).toBe('unchecked')
})

test.for([
  ['g2', 'invoices', 'wrong', /^key: .*refused the App key/],
  ['g2', 'invoices', 'sandbox-other-key', /^key: .*does not open this App/],
  ['g3', 'sandbox/nonesuch', undefined, /^app: .*server_tags/],
  ['g3', 'sandbox/inactive-example', undefined, /^app: .*not active/],
  ['g3', 'sandbox/invoices', 'wrong', /^key: .*refused the App key/],
  ['g3', 'sandbox/invoices', 'sandbox-other-key', /^key: .*does not open this App/],
  ['june', 'invoices', undefined, /^key: .*private/],
  ['june', 'invoices', 'wrong', /^key: .*App key/],
])(
  '%s: a test message finds the fault of %s with key %s',
  async ([protocol, app, key, expected]) => {
    expect(cause(await checkAndSend(await proxied(protocol), { app, key }))).toMatch(expected)
  },
)

test.for([
  ['payment_required', /^turn: This account is out of credit/],
  ['builder_debt', /^turn: The App's builder owes.*will not help/],
])('%s shows in a test message, and in the last failed send', async ([code, expected]) => {
  const proxy = await proxied()
  proxy.answer(/POST \/v1\/agent\/chat$/, json({ error: { code } }, 402))
  const sent = await checkAndSend(proxy)
  expect(cause(sent)).toMatch(expected)
  const later = await check(proxy, { lastRefusal: sent.report.turn.error })
  expect(cause(later)).toMatch(expected)
  expect(later.report.turn.doubt).toContain('last failed message')
})

test('an earlier refusal does not overrule a key that now works', async () => {
  const proxy = await proxied()
  const { report } = await check(proxy, { app: 'invoices' })
  const options = { app: 'invoices', key: goodKey, lastRefusal: report.key.error }
  expect(cause(await check(proxy, options))).toBeUndefined()
})

test.for(['g2', 'g3', 'june'])('%s: a test message is stopped and deleted', async (protocol) => {
  const proxy = await proxied(protocol)
  const result = await checkAndSend(proxy)
  expect(result).toMatchObject({ isLeftBehind: false, report: { turn: { status: 'passed' } } })
  expect(writes(proxy).slice(-3).join('\n')).toMatch(/^POST .*chat.*\nPOST .*interrupt\nDELETE /)
})

test('a test session that cannot be deleted is owned up to', async () => {
  expect((await checkAndSend(await proxied('late-june'))).isLeftBehind).toBe(true)
})
