import { openDB } from 'idb'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createBrowser, until } from './testing/browser.ts'

vi.setConfig({ testTimeout: 30_000 })

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

const beside = (local?) => createBrowser({ sandbox: sandbox.info }, local)
const stored = (version, value) => JSON.stringify({ version, value })

async function startProxy() {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  return proxy
}

test('ten tabs all send over three streams, and a hidden tab gives its stream up', async () => {
  const proxy = await startProxy()
  const browser = beside()
  const tabs = []
  for (let count = 0; count < 10; count++)
    tabs.push(await browser.open(`?app=faults&backend=${proxy.url}`))
  for (const answer of await Promise.all(tabs.map((tab) => tab.ask('Take a slow turn of 1 s'))))
    expect(answer).toBe('That took 1 s.')
  expect(proxy.openStreams()).toBe(3)
  for (const { page } of tabs.slice(0, -1)) {
    page.document.hidden = true
    page.document.dispatchEvent(new Event('visibilitychange'))
  }
  await until(
    () => proxy.openStreams() === 1 && tabs[9].state().conversation.state.link.state === 'live',
  )
})

test('a running thread is followed off screen and after a reopen, by the same guest', async () => {
  const browser = beside()
  const tab = await browser.open('?app=faults')
  await tab.thread().send('Take a slow turn of 2 s')
  const { id } = tab.info()
  tab.navigate({ thread: undefined })
  tab.close()

  const later = await browser.open()
  const activity = () => later.storage.threads.getState().get(id).activity
  expect(activity()).toBe('running')
  await until(() => activity() === undefined)
  later.navigate({ thread: id })
  await until(() => later.answers().includes('That took 2 s.'))
  expect(await later.ask('Fail a tool call')).toContain('no price to give')
})

test('a commit is marked while it waits, and its outcome is kept in the journal alone', async () => {
  const tab = await beside().open()
  await tab.connectWallet('sandbox')
  await tab.thread().send('Transfer 0.25 ETH to 0x3333333333333333333333333333333333333333')
  await until(() => tab.info().activity === 'wallet')
  const { conversation } = tab.state()
  const thread = tab.thread()
  const { id } = tab.info()
  tab.navigate({ thread: undefined })
  await tab.commits.commit(
    thread.origin(),
    [...conversation.state.thread.steps.values()],
    async () => {},
  )
  await until(() =>
    JSON.stringify(conversation.history, (_, v) => (typeof v === 'bigint' ? 0 : v)).includes(
      'confirmed on the chain',
    ),
  )

  const rows = await (await tab.storage.database()).getAll('log')
  expect(
    rows.flatMap(({ chunks }) => chunks).flatMap(({ events }) => events.map(({ type }) => type)),
  ).not.toContain('outcome')
  const later = await tab.reload()
  later.navigate({ thread: id })
  const { history } = await later.thread().open()
  const states = history.flatMap(({ events }) =>
    events.flatMap(({ outcome }) => outcome?.steps[0].progress.state ?? []),
  )
  expect([...new Set(states)]).toEqual(
    expect.arrayContaining(['prompting', 'pending', 'confirmed']),
  )
  expect(history.map(({ receivedAt }) => receivedAt)).toEqual(
    history.map(({ receivedAt }) => receivedAt).sort(),
  )
  expect([...later.storage.journal.getState().values()][0].origin.rpcUrl).toBe(
    sandbox.info.chain.rpcUrl,
  )
})

test('a draft and an error stay with their App, backend and tab', async () => {
  const browser = beside()
  const [tab, other] = [await browser.open('?app=invoices'), await browser.open('?app=invoices')]
  other.thread().setDraft('Theirs')
  await tab.thread().send('Pay invoice INV-1042')
  const refused = { draft: 'Pay invoice INV-1042', error: { code: 'key-required' } }
  expect(tab.state()).toMatchObject(refused)
  for (const change of [{ app: 'swap' }, { app: 'invoices', backend: 'http://127.0.0.1:1' }]) {
    tab.navigate(change)
    expect(tab.state()).toEqual({ draft: '', isSending: false })
  }
  tab.navigate({ backend: undefined })
  expect(tab.state()).toMatchObject(refused)
  expect((await other.reload()).state().draft).toBe('Theirs')
  expect((await browser.open('?app=swap&prompt=Hello')).state().draft).toBe('Hello')
})

test('a key belongs to its App, clears the error, and does not outlive the tabs', async () => {
  const browser = beside()
  const tab = await browser.open('?app=invoices')
  const { connection } = tab.thread()
  await tab.thread().send('What is due?')
  expect(tab.state().error.code).toBe('key-required')
  connection.setKey(sandbox.info.appKey, { name: 'invoices' })
  expect(tab.state().error).toBeUndefined()
  connection.setKey('key-of-another-app', { name: 'another' })
  await tab.ask('What is due?')
  expect(connection.keyFor({ name: 'swap' })).toBeUndefined()
  expect(tab.connections.secrets()).toEqual(
    expect.arrayContaining(['key-of-another-app', connection.identity().token]),
  )
  tab.close()
  expect((await browser.open()).thread().connection.keyFor()).toBeUndefined()
})

test('a thread from another browser asks for its App', async () => {
  const account = privateKeyToAccount(generatePrivateKey())
  const wallet = {
    address: account.address,
    chainId: 31337,
    signMessage: (message) => account.signMessage({ message }),
  }
  const [first, second] = [await beside().open('?app=treasury'), await beside().open('?app=swap')]
  await first.threads.signIn(first.thread().connection, wallet)
  await first.ask('Show the payroll')
  await second.threads.signIn(second.thread().connection, wallet)
  second.navigate({ thread: [...second.storage.threads.getState().keys()][0] })
  await until(() => second.answers().length === 1)
  await expect(second.ask('Show the payroll')).rejects.toThrow('not known which App')
  await second.thread().chooseApp('treasury')
  expect(await second.ask('Show the payroll')).toContain('example payroll')
})

test('a slow first send leaves the user where they went', async () => {
  const tab = await beside().open('?app=treasury')
  const sending = tab.thread().send('Show the payroll')
  tab.navigate({ app: 'swap' })
  tab.thread().setDraft('For swap')
  await sending
  expect(tab.page.location.search).toBe('?app=swap')
  expect(tab.state().draft).toBe('For swap')
  expect([...tab.storage.threads.getState().values()]).toMatchObject([
    { app: 'treasury', started: true },
  ])
})

test('on a static host, a bare URL keeps its backend when another tab connects elsewhere', async () => {
  const browser = createBrowser()
  const other = await browser.open()
  other.connections.at('http://127.0.0.1:1').save()
  const tab = await browser.open()
  other.connections.at('http://127.0.0.1:2').save()
  await until(() => tab.settings.getState().connections.length === 2)
  expect(tab.thread().connection.url).toBe('http://127.0.0.1:1')
  expect((await tab.reload()).thread().connection.url).toBe('http://127.0.0.1:1')
})

test('on June, a secret that a fresh profile fills is still filled after a reload', async () => {
  const june = await startSandbox({ protocol: 'june' })
  onTestFinished(june.stop)
  const app = { name: 'treasury' }
  const secretsIn = async (tab) => (await tab.thread().connection.connect()).secrets
  const tab = await createBrowser({ sandbox: june.info }).open()
  await (await secretsIn(tab)).fill(app, { PAYROLL_API_KEY: 'a-value' })
  expect(await (await secretsIn(await tab.reload())).filled(app)).toEqual(['PAYROLL_API_KEY'])
})

test('health follows the latest request, and a plain one does not excuse refused preflights', async () => {
  const proxy = await startProxy()
  const tab = await beside().open(`?backend=${proxy.url}`)
  const { isDown, connect, appsQuery, fetch } = tab.thread().connection
  const list = () => tab.queryClient.fetchQuery({ ...appsQuery, staleTime: 0 }).catch(() => {})
  const withHeader = () =>
    fetch(`${proxy.url}/v1/agent/sessions`, { headers: { Authorization: 'Bearer none' } }).catch(
      () => {},
    )
  await connect()
  expect(isDown()).toBe(false)
  const mend = proxy.dropAnswer(({ headers }) =>
    Object.keys(headers).some((name) => /^(x-|authorization)/.test(name)),
  )
  await withHeader()
  await list()
  expect(isDown()).toBe(true)
  mend()
  await withHeader()
  expect(isDown()).toBe(false)

  const restart = proxy.dropAnswer(/./)
  await list()
  expect(isDown()).toBe(true)
  restart()
  await list()
  expect(isDown()).toBe(false)
})

test('a chain that answers 502 is down', async () => {
  const gate = await startFaultProxy(sandbox.info.chain.rpcUrl)
  onTestFinished(gate.stop)
  const info = { ...sandbox.info, chain: { ...sandbox.info.chain, rpcUrl: gate.url } }
  const { queryFn } = (await createBrowser({ sandbox: info }).open()).thread().connection.chainQuery
  expect(await queryFn()).toBe('up')
  gate.answer(/./, { status: 502 })
  expect(await queryFn()).toBe('down')
})

test("version 1's database, backend-wide key, guest and new draft are all kept", async () => {
  const url = sandbox.info.backendUrl
  const browser = beside({ 'aomi-playground:drafts': stored(1, { new: 'Half a thought' }) })
  const old = await openDB(browser.databaseName, 1, {
    upgrade(db) {
      db.createObjectStore('threads', { keyPath: 'id' }).put({ id: 'old', backendUrl: url })
      db.createObjectStore('journal', { keyPath: 'key' })
    },
  })
  old.close()
  const guest = { userId: 'guest', token: 'a-token' }
  const entry = { appKey: 'old-key', identities: [guest], changedAt: 1 }
  const tab = await browser.open('?app=swap', {
    'aomi-playground:credentials': stored(1, { [url]: entry }),
  })
  expect(tab.storage.problem.getState()).toBeUndefined()
  expect(tab.storage.threads.getState().has('old')).toBe(true)
  expect(tab.thread().connection.keyFor({ name: 'invoices' })).toBe('old-key')
  tab.navigate({ app: 'treasury' })
  expect(tab.state().draft).toBe('')
  tab.close()

  const later = await browser.open('?app=swap')
  expect(later.state().draft).toBe('Half a thought')
  expect(later.thread().connection.identity()).toEqual(guest)
})
