import { afterAll, beforeAll, expect, test } from 'vitest'
import { startCostBench } from './testing/batch-cost.ts'

let bench: Awaited<ReturnType<typeof startCostBench>>
beforeAll(async () => {
  bench = await startCostBench()
})
afterAll(() => bench.stop())

// The benchmark does the same from 5 steps to 50, and with 200 cards.
test('five times the steps cost at most six times as much', { timeout: 60_000 }, async () => {
  const [small, large] = [await bench.commitBatch(4), await bench.commitBatch(20)]
  for (const cost of ['logBytes', 'journalBytes', 'rpcCalls', 'backendRequests']) {
    expect(large[cost] / small[cost], cost).toBeLessThanOrEqual(6)
  }
})

test('open cards make no requests', async () => {
  expect(await bench.idleRequests(10, 2200)).toBe(0)
})
