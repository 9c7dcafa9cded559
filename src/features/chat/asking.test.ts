import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { promptOf } from '#core/thread/thread.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createBrowser, until } from '#state/testing/browser.ts'
import { askAgain } from './ask-again.ts'
import { suggestPrompts } from './suggest-prompts.ts'

vi.setConfig({ testTimeout: 30_000 })

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

const open = (search) => createBrowser({ sandbox: sandbox.info }).open(search)
const prompts = (tab) =>
  [...tab.state().conversation.state.thread.turns.values()].map((turn) => promptOf(turn).text)
const sentModels = (tab) =>
  tab.connections.wireLog
    .entries()
    .filter(({ path }) => path === '/v1/agent/chat')
    .map(({ requestBody }) => JSON.parse(requestBody).model)

test('a prompt that is asked again here goes once, and what was typed stays', async () => {
  const tab = await open('?app=swap')
  await tab.ask('Quote 100 USDC for WETH')
  tab.thread().setDraft('Half a thought')
  await askAgain(tab, tab.info(), { text: 'Quote 5 USDC for WETH', where: 'here' })
  await until(() => tab.answers().length === 2)
  expect(prompts(tab)).toEqual(['Quote 100 USDC for WETH', 'Quote 5 USDC for WETH'])
  expect(tab.state().draft).toBe('Half a thought')

  const tooLong = 'x'.repeat(32_001)
  await askAgain(tab, tab.info(), { text: tooLong, where: 'here' })
  expect(tab.state().draft).toBe(`${tooLong}\n\nHalf a thought`)
  for (const text of [`y${tooLong}`, `y${tooLong}`]) {
    await askAgain(tab, tab.info(), { text, where: 'here' })
    expect(tab.state().draft.replaceAll(tooLong, 'x')).toBe('yx\n\nHalf a thought')
  }
})

test('of two edits that a new thread refuses, the last alone waits', async () => {
  const tab = await open('?app=swap')
  await tab.ask('Quote 100 USDC for WETH')
  const info = { ...tab.info(), app: 'invoices' }
  for (const text of ['Pay invoice INV-1042', 'What is due?'])
    await askAgain(tab, info, { text, where: 'new' })
  expect(tab.state()).toMatchObject({ draft: 'What is due?', error: { code: 'key-required' } })
})

test('a rate limit and an overlong message say what to do, and keep the draft', async () => {
  const tab = await open('?app=faults')
  await tab.ask('Fail a tool call')
  await tab.thread().send('Hit the rate limit (429)')
  expect(tab.state().error.message).toMatch(/limiting requests/)
  expect(tab.state().error.hint).toMatch(/Try again in 2 s/)
  expect(tab.state().conversation.state.outgoing).toBeUndefined()
  expect(prompts(tab)).toEqual(['Fail a tool call'])

  const later = await tab.reload()
  expect(later.state().draft).toBe('Hit the rate limit (429)')
  const tooLong = 'x'.repeat(32_001)
  later.thread().setDraft(tooLong)
  await later.thread().send(tooLong)
  expect(later.state().error.hint).toMatch(/Shorten it to 32,000 characters/)
  expect(later.state().draft).toBe(tooLong)
})

test('in a new thread it goes to the same App on the chosen model, and both drafts stay', async () => {
  const tab = await open('?app=swap')
  const blank = tab.thread()
  await tab.ask('Quote 100 USDC for WETH')
  const [first, info] = [tab.thread(), tab.info()]
  first.setDraft('Typed in the first')
  blank.setDraft('Typed on the blank screen')
  const model = sandbox.info.apps.swap.models.at(-1)
  await askAgain(tab, info, { text: 'Quote 5 USDC for WETH', where: 'new', model })
  await until(() => tab.answers().length === 1)
  expect(tab.info().id).not.toBe(info.id)
  expect([tab.info().app, ...prompts(tab)]).toEqual(['swap', 'Quote 5 USDC for WETH'])
  expect(sentModels(tab)).toEqual([undefined, model])
  expect(tab.state().draft).toBe('')
  expect(blank.store.getState().draft).toBe('Typed on the blank screen')
  expect(first.store.getState().draft).toBe('Typed in the first')
})

test("a blank screen offers this App's journeys and prompts, each once, and no secret", async () => {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  const tab = await open('')
  async function thread(place, ...texts) {
    tab.navigate({ backend: undefined, thread: undefined, ...place })
    for (const text of texts) await tab.ask(text)
  }
  await thread(
    { app: 'swap' },
    'Oldest',
    'Yes',
    'Commit the staged transactions.',
    'Asked in both of the threads',
  )
  const [secret] = tab.connections.secrets()
  await thread({ app: 'swap' }, 'Asked in both of the threads', `My token is ${secret}`)
  await thread({ app: 'swap' }, 'In a journey too', 'The very latest question')
  await thread({ app: 'treasury' }, 'Of another App')
  await thread({ app: 'swap', backend: proxy.url }, 'On another backend')
  const journey = (x_app, ...texts) =>
    JSON.stringify({ x_app, user_story: 'Story', turns: texts.map((prompt) => ({ prompt })) })
  tab.journeys.add('own', journey('swap', 'In a journey too', 'Its second turn'))
  tab.journeys.add('other', journey('treasury', 'Of the treasury'))
  tab.journeys.add('broken', '{')

  const { backendUrl } = sandbox.info
  const apps = await tab.queryClient.fetchQuery(tab.connections.at(backendUrl).appsQuery)
  const { id } = apps.find(({ name }) => name === 'swap')
  for (const app of ['swap', id]) {
    expect(await suggestPrompts(tab, { backendUrl, app, apps })).toEqual({
      fromJourneys: ['In a journey too'],
      lastAsked: ['The very latest question', 'Asked in both of the threads', 'Oldest'],
    })
  }
})

test("a plugin's blank screen offers its crate's journey before any is saved", async () => {
  const place = { backendUrl: sandbox.info.backendUrl, app: 'mine', apps: [], opening: 'Split it' }
  expect(await suggestPrompts(await open(''), place)).toEqual({
    fromJourneys: ['Split it'],
    lastAsked: [],
  })
})
