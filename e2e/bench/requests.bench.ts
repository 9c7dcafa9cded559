import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { startCostBench } from '#core/commit/testing/batch-cost.ts'
import { transfer } from '#core/evm/simulate/testing/test-chain.ts'
import { button, cards, connectWallet, expectState, stage } from '../support/drive.ts'
import { openFeed } from '../support/feed.ts'
import { test } from '../support/fixtures.ts'
import { printTable, report } from './table.ts'

const payee = `0x${'be'.repeat(20)}`
const latencyMs = 600
/** Longer than two turns of the cards' own clock. */
const idleMs = 35_000

test.afterAll(({ browser }) => printTable(browser.version()))

test('a batch of 50 steps against one of 5', async () => {
  const bench = await startCostBench()
  try {
    const [few, many] = [await bench.commitBatch(5), await bench.commitBatch(50)]
    const measures = {
      rpcCalls: 'RPC calls',
      backendRequests: 'Backend requests',
      logBytes: 'Bytes of stored log',
      journalBytes: 'Bytes of journal',
    }
    for (const [key, name] of Object.entries(measures)) {
      const detail = [many, few].map((cost) => cost[key].toLocaleString('en')).join(' against ')
      const value = many[key] / few[key]
      report(`${name}, 50 steps against 5`, { value, atMost: 12, unit: 'times', detail })
    }
  } finally {
    await bench.stop()
  }
})

test("a swap's review", async ({ page, playground, wallet: _ }) => {
  let [requests, answered, roundTrips] = [0, 0, 0]
  await page.route(`${playground.info.chain.rpcUrl}/**`, async (route) => {
    // The page's check that the sandbox chain is alive runs on a timer, and no review waits for it.
    if (route.request().postData()?.includes('eth_chainId')) return route.continue()
    const trip = answered + 1
    requests++
    roundTrips = Math.max(roundTrips, trip)
    await sleep(latencyMs)
    const response = await route.fetch()
    answered = Math.max(answered, trip)
    await route.fulfill({ response })
  })
  const card = await stage(page, { app: 'swap', prompt: 'Swap 100 USDC for WETH' })
  await expectState(card, 'Ready')
  await expect(card).toHaveAccessibleName(/100 USDC/)
  await button(card, 'Simulate').click()
  await expect(button(card, 'Commit')).toBeEnabled()
  // Whatever the review still asks for afterwards counts too.
  await sleep(3 * latencyMs)
  await page.unrouteAll({ behavior: 'wait' })
  report("Round trips to the RPC for a two-step swap's review", {
    value: roundTrips,
    atMost: 4,
    unit: 'trips',
    detail: `${requests} requests`,
  })
})

test('200 open cards', async ({ page, playground, startProxy, wallet }) => {
  const { chain } = playground.info
  const proxy = await startProxy()
  const feed = await openFeed(page, proxy)
  await connectWallet(page)
  const transactionOf = (index) => ({
    ...transfer(playground.contracts.usdc, payee, BigInt(index + 1) * 10n ** 6n),
    ...{ chain_id: chain.id, from: wallet.address, value: '0' },
  })
  let fetched = 0
  page.on('request', (request) => void (request.url().startsWith(chain.rpcUrl) && fetched++))
  const counts = () => [fetched + wallet.requests.length, proxy.requests.length]
  feed.store(
    Array.from({ length: 200 }, (_, index) => ({
      ...{ type: 'action', event_id: `action_${index}`, turn_id: 'cards' },
      ...{ id: `action_${index}`, revision: 1, state: 'pending' },
      request: { type: 'execute_evm', transactions: [transactionOf(index)] },
    })),
  )
  await expect(cards(page).filter({ hasText: /Send \d+ USDC/ })).toHaveCount(200, {
    timeout: 60_000,
  })
  await sleep(2000)
  const before = counts()
  await sleep(idleMs)
  const [rpc, backend] = counts().map((count, index) => count - before[index])
  report('RPC and wallet requests of 200 open cards, idle', {
    value: rpc,
    atMost: 0,
    unit: 'requests',
  })
  const asked = proxy.requests
    .slice(before[1])
    .map(({ path }) => path.replace(/\/[\w-]{36}|\?.*/g, ''))
  const detail = [...new Set(asked)].join(', ')
  report('Backend requests in the same time', { value: backend, unit: 'requests', detail })
})
