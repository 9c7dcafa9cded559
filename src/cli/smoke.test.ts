import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { smoke } from './smoke.ts'
import { variablesOf } from './smoke-keys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

const sandboxes = {}
beforeAll(async () => {
  for (const protocol of ['g2', 'june']) {
    sandboxes[protocol] = await startSandbox({ protocol, paceMs: 1 })
  }
})
afterAll(() => Promise.all(Object.values(sandboxes).map((sandbox) => sandbox.stop())))
afterEach(() => vi.unstubAllEnvs())

async function run(names, { on = 'g2', prepare, ...flags } = {}) {
  const proxy = await startFaultProxy(sandboxes[on].info.backendUrl)
  onTestFinished(proxy.stop)
  prepare?.(proxy)
  const root = folderWith({})
  const [junit, html] = ['report.xml', 'report.html'].map((name) => join(root, name))
  const { terminal, output } = capturedTerminal()
  const status = await smoke(
    { names, backendUrl: proxy.url, junit, html, json: true, concurrency: 4, ...flags },
    { terminal, signal: new AbortController().signal },
  )
  const [xml, page] = [junit, html].map((path) => readFileSync(path, 'utf8'))
  const rows = flags.json === false ? [] : JSON.parse(output.stdout).apps
  const apps = Object.fromEntries(rows.map((row) => [row.app, row]))
  return { status, ...output, xml, page, apps, requests: proxy.requests }
}

test('every listed App is asked under one sign-in, and a private one with no key is skipped', async () => {
  const { status, apps, requests, xml, page, stderr } = await run([])
  expect(apps.swap).toMatchObject({
    verdict: 'passed',
    answered: true,
    toolErrors: 0,
    staged: false,
    totalMs: expect.any(Number),
  })
  expect(apps.invoices).toEqual({ app: 'invoices', verdict: 'skipped' })
  expect(status).toBe(0)
  expect(requests.filter(({ path }) => /guest|anonymous/.test(path))).toHaveLength(1)
  expect(stderr).toContain('6 passed, 1 skipped')
  expect(xml).toContain(
    '<skipped message="It is private, and has no key. Set AOMI_API_KEY_INVOICES.',
  )
  expect(page).toContain('<th scope="col">First word</th>')
})

test('with no flags, every App of its own sandbox passes', async () => {
  const { status, stderr } = await run([], { backendUrl: undefined })
  expect(stderr).toMatch(/\b7 passed\n$/)
  expect(status).toBe(0)
})

test('an App that is not ready is an error', async () => {
  const { status, apps } = await run(['loading-example'])
  expect([status, apps['loading-example'].verdict]).toEqual([2, 'error'])
})

test('the table has a line for each App named, and a skip beside a pass is a success', async () => {
  const { status, stdout } = await run(['swap', 'invoices', 'swap'], { json: false })
  expect(stdout).toMatch(
    /\nApp +Release +Answered +First word +Total +Tool errors +Staged +Result\nswap +\S+ +yes .* s +0 +no +Passed\ninvoices( +-){6} +Skipped\n\n1 passed, 1 skipped\n$/,
  )
  expect(status).toBe(0)
})

test.each([
  ['swap', 'Swap 1 USDC for WETH', 1, { verdict: 'failed', staged: true }],
  ['faults', 'Fail a tool call', 0, { verdict: 'passed', toolErrors: 1 }],
  ['faults', 'Crash the turn', 1, { verdict: 'failed', answered: false }],
  ['faults', 'Emit a malformed event', 2, { verdict: 'unjudged' }],
])('%s, asked "%s", gives status %i', async (app, prompt, status, row) => {
  expect(await run([app], { prompt })).toMatchObject({ status, apps: { [app]: row } })
})

test.each(['g2', 'june'])('on %s, an unknown name is no success', async (on) => {
  const { status, apps } = await run(['swap', 'swpa'], { on })
  expect([status, apps.swap.verdict, apps.swpa.verdict]).toEqual([2, 'passed', 'error'])
})

test('nor are skips alone, or a list that cannot be read', async () => {
  expect(await run(['invoices'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nothing was tested'),
  })
  const { status, xml } = await run([], { prepare: (proxy) => proxy.answerHtml(/apps/) })
  expect([status, xml]).toEqual([2, expect.stringContaining('errors="1"')])
})

test.each(['g2', 'june'])(
  "on %s, an App's own key goes to no other, and is not shown",
  async (on) => {
    const key = sandboxes[on].info.appKey
    vi.stubEnv('AOMI_API_KEY_INVOICES', key)
    const { status, requests, ...shown } = await run(['invoices', 'swap'], { on })
    expect([status, shown.apps.invoices.verdict]).toEqual([0, 'passed'])
    const withKey = requests.filter(({ headers }) => Object.values(headers).includes(key))
    const naming = (all, app) => all.filter(({ path, body }) => (path + body).includes(app))
    expect(naming(withKey, 'invoices')).not.toEqual([])
    expect(naming(requests, 'swap')).not.toEqual([])
    expect(naming(withKey, 'swap')).toEqual([])
    expect(JSON.stringify(shown)).not.toContain(key)
  },
)

test('a key that the backend echoes is hidden', async () => {
  vi.stubEnv('AOMI_API_KEY_INVOICES', 'planted-key')
  const answer = { status: 400, body: '{"error":"planted-key is odd"}' }
  const prepare = (proxy) => proxy.answer(({ body }) => body.includes('What can you'), answer)
  const { stdout, stderr, xml, page } = await run(['invoices'], { prepare })
  for (const text of [stdout, stderr, xml, page]) expect(text).toContain('[redacted] is odd')
})

test('the release is shown, and can be waited for', async () => {
  const body = JSON.stringify([{ name: 'swap', app_release_tag: 'v2' }])
  const prepare = (proxy) => proxy.answer(/^GET .*\/apps/, { status: 200, body })
  const { status, apps } = await run([], { prepare, expectRelease: 'v2' })
  expect([status, apps.swap.release]).toEqual([0, 'v2'])
})

test('a variable that two Apps would spell serves neither', () => {
  const apps = [{ name: 'my-app', id: '7' }, { name: 'my_app' }, { name: 'acme/pay' }]
  expect(apps.map((app) => variablesOf(app, apps))).toEqual([
    ['AOMI_API_KEY_7'],
    [],
    ['AOMI_API_KEY_ACME_PAY'],
  ])
})
