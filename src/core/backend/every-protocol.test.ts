import { afterAll, expect, onTestFinished, test } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { sleep } from '../base/sleep.ts'
import { readApps, resolveApp } from './apps.ts'
import { createBackend } from './create-backend.ts'
import { until } from './testing/client.ts'

const sandboxes = {}
afterAll(() => Promise.all(Object.values(sandboxes).map((sandbox) => sandbox.stop())))

const key = 'sandbox-app-key'

async function open(protocol, options = {}) {
  sandboxes[protocol] ??= await startSandbox({ protocol, paceMs: 20 })
  const proxy = await startFaultProxy(sandboxes[protocol].info.backendUrl)
  const leaving = new AbortController()
  onTestFinished(() => {
    leaving.abort()
    return proxy.stop()
  })
  const backend = createBackend(protocol, { url: proxy.url, ...options })
  const { token } = await backend.signInAsGuest()
  const session = backend.session(crypto.randomUUID(), { token: () => token })
  const events = []
  let cursor: string | undefined
  function onPage(page) {
    events.push(...page.events)
    cursor = page.cursor ?? cursor
  }
  session.listen?.(onPage)
  const follower = { signal: leaving.signal, cursor: () => cursor, onPage }
  return {
    ...{ proxy, backend, events },
    send: async (text, app) =>
      onPage(await session.startTurn(session.prepareTurn({ text, app }, 0), cursor)),
    follow: (streams?) =>
      void session.follow({ ...follower, streams, onLiveText() {}, onLink() {} }),
    ended: () => until(() => events.some(({ state }) => state === 'complete')),
  }
}

test.for(['g2', 'g3', 'june'])("%s: a turn carries its own App's key", async (protocol) => {
  const name = protocol === 'g3' ? 'sandbox/invoices' : 'invoices'
  const { send, events } = await open(protocol, {
    appKey: (app) => (app?.name === name ? key : 'wrong'),
  })
  await send('Hello', { name })
  expect(events).toContainEqual(expect.objectContaining({ type: 'turn' }))
  const wrong = await open(protocol, { appKey: () => 'wrong' })
  await expect(wrong.send('Hello', { name })).rejects.toMatchObject({ code: 'key-refused' })
})

test.for([
  ['june', ['default', 'swap', 'invoices']],
  ['g3', ['aomi/main', 'sandbox/invoices']],
])('%s: no key hides what another opens, or what is public', async ([protocol, names]) => {
  const { backend } = await open(protocol, { appKeys: () => ['wrong', key] })
  expect((await backend.listApps()).map(({ name }) => name)).toEqual(expect.arrayContaining(names))
})

test.for(['g2', 'june'])('%s: a follower holds a stream only while it may', async (protocol) => {
  const { proxy, send, follow, ended } = await open(protocol)
  let streams = false
  await send('Hello', { name: 'default' })
  follow(() => streams)
  await ended()
  expect(proxy.requests.filter(({ path }) => /stream|updates|wait=[1-9]/.test(path))).toEqual([])
  streams = true
  await until(() => proxy.openStreams() === 1)
  streams = false
  await until(() => proxy.openStreams() === 0)
})

test.for([
  ['Quote 7 USDC for WETH', 'only a quote'],
  ['Sing a song', 'Reads balances'],
])('Auto names no App, and the sandbox routes "%s"', async ([prompt, said]) => {
  const { send, follow, events } = await open('g2')
  await send(prompt, resolveApp('auto', []).target)
  follow()
  await until(() => events.some(({ text }) => text?.includes(said)))
})

test('a listed App named auto wins over Auto, and no turn names a broadcaster', () => {
  const session = createBackend('g2', { url: 'http://127.0.0.1' }).session('id', {})
  const wallet = { address: '0x1', chainId: 1 }
  const body = (apps) =>
    session.prepareTurn({ text: 'Hi', app: resolveApp('auto', readApps(apps)).target, wallet }).body
  expect(body([])).toContain('"mode":"auto"')
  expect(body([])).not.toMatch(/"app|broadcaster/)
  expect(body(['auto'])).toContain('"app":"auto"')
})

test('advice fits the protocol', async () => {
  const [g3, june] = [await open('g3'), await open('june')]
  june.proxy.answer(/api\/chat/, { status: 402 })
  const hintOf = ({ send }) => send('Hi', { name: 'swap' }).catch(({ hint }) => hint)
  expect(await hintOf(g3)).toContain('publisher/name')
  expect(await hintOf(june)).toBe("Ask the backend's operator to add credit.")
})

test('a slot counts as filled whether the user or the builder filled it', async () => {
  const { backend, proxy } = await open('g2')
  const slots = [{ name: 'A', configured: true }, { name: 'B', app_provided: true }, { name: 'C' }]
  proxy.answer(/secrets/, { status: 200, body: JSON.stringify({ slots }) })
  expect(await backend.secrets.filled({ id: '4' }, 'token')).toEqual(['A', 'B'])
})

test('without a stream, an update on the side channel still arrives, once', async () => {
  const { proxy, send, follow, events } = await open('june')
  const answer = { status: 200, body: '[{"SystemNotice":"Old"}]' }
  proxy.answer(/api\/events/, answer)
  await send('Hello', { name: 'default' })
  follow(() => false)
  await sleep(1000)
  const notices = () => events.filter(({ sender }) => sender === 'notice').map(({ text }) => text)
  answer.body = '[{"SystemNotice":"New"}]'
  await until(() => notices().length > 0)
  expect(notices()).toEqual(['New'])
})

test('an idle session with a large result is read again only once something stirs', async () => {
  const messages = [
    { sender: 'user', content: 'Read it' },
    { sender: 'agent', content: 'x'.repeat(200_000) },
  ]
  const { proxy, follow, events } = await open('june')
  const answer = { status: 200, body: JSON.stringify({ messages }) }
  proxy.answer(/api\/state/, answer)
  follow()
  await until(() => proxy.openStreams() === 1)
  await sleep(4000)
  expect(proxy.requests.filter(({ path }) => path.includes('/state'))).toHaveLength(1)
  answer.body = JSON.stringify({ messages: [...messages, { sender: 'agent', content: 'Awake' }] })
  proxy.injectFrame('data: {"type":"tool_complete","call_id":"1","result":"done"}\n\n')
  await until(() => events.some(({ text }) => text === 'Awake'))
})
