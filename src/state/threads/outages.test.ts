import { afterAll, expect, onTestFinished, test } from 'vitest'
import { sleep } from '#core/base/sleep.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createBrowser, until } from '../testing/browser.ts'

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

const startTurn = /^POST \/v1\/agent\/chat$/
const [first, second] = ['Fail a tool call', 'Return a huge integer']
const answers = ['no price to give', 'Every digit should survive'].map((words) =>
  expect.stringContaining(words),
)

async function behindProxy() {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  const browser = createBrowser({ sandbox: sandbox.info })
  return { proxy, tab: await browser.open(`?app=faults&backend=${proxy.url}`) }
}

test('a backend that answers HTML is named, and the send works once it is back', async () => {
  const { proxy, tab } = await behindProxy()
  await tab.ask(first)
  const heal = proxy.answerHtml(startTurn, { status: 200 })
  await expect(tab.ask(second)).rejects.toThrow('a web page, not with data')
  expect(tab.state().draft).toBe(second)
  heal()
  await tab.ask(second)
  expect(tab.answers()).toEqual(answers)
})

test('a first message that cannot reach the backend stays as a draft', async () => {
  const { proxy, tab } = await behindProxy()
  proxy.dropRequest(/^POST/)
  await expect(tab.ask(first)).rejects.toThrow('did not answer')
  expect(tab.state().draft).toBe(first)
  expect(tab.storage.threads.getState().size).toBe(0)
})

test.for([
  ['faults', 'Run out of credit (402)', /out of credit.*top it up/],
  ['nonesuch', 'Hello', /The backend does not know this App\./],
  ['inactive-example', 'Hello', /This App is not active\./],
  ['loading-example', 'Hello', /This App is still starting/],
  ['invoices', 'Hello', /This App is private\./],
])('a message that %s refuses stays as a draft, with the reason', async ([app, text, reason]) => {
  const tab = await createBrowser({ sandbox: sandbox.info }).open(`?app=${app}`)
  await tab.thread().send(text)
  const { error, draft } = tab.state()
  expect(`${error.message} ${error.hint}`).toMatch(reason)
  expect(draft).toBe(text)
  expect(tab.storage.threads.getState().size).toBe(0)
})

test("when a guest's token expires, its thread stays readable and a new guest takes over", async () => {
  const brief = await startSandbox({ paceMs: 0, tokenSeconds: 3 })
  onTestFinished(brief.stop)
  const tab = await createBrowser({ sandbox: brief.info }).open('?app=faults')
  await tab.ask(first)
  await sleep(3000)
  const later = await tab.reload()
  const { error } = await until(() => {
    const link = later.state().conversation?.state.link
    return link?.state === 'ended' && link
  })
  expect(error.message).toContain('The sign-in has ended')
  expect(later.answers()).toEqual([answers[0]])
  later.navigate({ thread: undefined })
  expect(await later.ask(second)).toEqual(answers[1])
})

test('a thread whose first answer was lost is deleted on the backend too', async () => {
  const { proxy, tab } = await behindProxy()
  proxy.dropAnswer(startTurn)
  await expect(tab.ask(first)).rejects.toThrow('did not answer')
  await tab.thread().deleteOnBackend()
  expect(proxy.requests.filter(({ method }) => method === 'DELETE')).toHaveLength(1)
})
