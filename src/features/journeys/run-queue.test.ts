import { afterAll, expect, test, vi } from 'vitest'
import { journeyOf, shippedText } from '#core/journeys/testing/bench.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { createBrowser, until } from '#state/testing/browser.ts'
import { createRunQueue } from './run-queue.ts'

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

const job = (journeyId, seconds) => ({
  journeyId,
  app: 'faults',
  journey: journeyOf({ user_story: 'S', turns: [{ prompt: `Take a slow turn of ${seconds} s` }] }),
})

function withQueue(tab) {
  const queue = createRunQueue(tab)
  return {
    ...tab,
    ...queue,
    run: (...jobs) => queue.runJobs(tab.connections.at(sandbox.info.backendUrl), jobs),
    progress: () => [tab.journeys.isRunning.getState(), ...tab.journeys.round.getState().waiting],
    runs: () => [...tab.storage.runs.getState().values()],
  }
}

async function twoTabs() {
  const browser = createBrowser({ sandbox: sandbox.info })
  return [withQueue(await browser.open()), withQueue(await browser.open())]
}

test('another tab sees a round as it goes, starts no second one, and can stop it', async () => {
  const [tab, other] = await twoTabs()
  const running = tab.run(job('quick', 0), job('slow', 60), job('last', 0))
  await until(() => other.activity.getState().live?.journeyId === 'slow')
  expect(other.progress()).toEqual([true, 'slow', 'last'])
  await other.run(job('second', 0))
  other.stopRuns()
  await running
  await until(() => other.runs().length === 2 && other.progress().length === 1)
  expect(other.runs()).toMatchObject([{ run: { verdict: 'passed' } }, { wasStopped: true }])
  await expect.poll(other.progress).toEqual([false])
})

test('a reload in mid-round leaves its runs dropped in every tab, until the next round', async () => {
  const [tab, other] = await twoTabs()
  void tab.run(job('quick', 0), job('slow', 60), job('last', 0))
  await until(() => other.activity.getState().live?.journeyId === 'slow')
  const reloaded = withQueue(await tab.reload())
  for (const { progress } of [reloaded, other])
    await expect.poll(progress).toEqual([false, 'slow', 'last'])
  expect(other.activity.getState().live).toBeUndefined()
  await reloaded.run(job('again', 0))
  await expect.poll(other.progress).toEqual([false])
})

test("one round passes every sandbox App's journey", async () => {
  const tab = withQueue(await createBrowser({ sandbox: sandbox.info }).open())
  const apps = tab.thread().connection.scriptedApps
  expect(apps).toEqual(Object.keys(sandbox.info.apps))
  await tab.run(
    ...apps.map((app) => ({ journeyId: app, app, journey: journeyOf(shippedText(app)) })),
  )
  expect(tab.runs().map(({ run }) => run.verdict)).toEqual(apps.map(() => 'passed'))
})

test('a new run removes none of the sixty before it', async () => {
  const tab = withQueue(await createBrowser({ sandbox: sandbox.info }).open())
  await tab.run(job('quick', 0))
  const [first] = tab.runs()
  for (let copy = 1; copy < 60; copy++) await tab.storage.runs.put({ ...first, id: `${copy}` })
  await tab.run(job('quick', 0))
  expect(await (await tab.storage.database()).count('runs')).toBe(61)
})

test("a run on a real chain's id reaches neither the user's wallet nor their threads", async () => {
  const tab = withQueue(await createBrowser({ sandbox: sandbox.info }).open())
  const address = `0x${'4'.repeat(40)}`
  const request = vi.fn()
  await tab.connectExtension(address, 8453, request)
  const swap = { prompt: 'Swap 100 USDC for WETH' }
  const journey = journeyOf({
    user_story: 'One swap is mined, and one is left waiting',
    wallet_seed: { address, chain_id: 8453 },
    turns: [{ ...swap, callback_after: { type: 'wallet:tx_complete' } }, swap],
    final_assertion: { user_state: { pending_txs: { expect_any: [{ chain_id: 8453 }] } } },
  })
  await tab.run({ journeyId: 'base', app: 'swap', journey })
  expect(tab.runs().map(({ run }) => run.verdict)).toEqual(['passed'])
  expect(request).not.toHaveBeenCalled()
  expect([tab.storage.threads.getState().size, tab.storage.journal.getState().size]).toEqual([0, 0])
})
