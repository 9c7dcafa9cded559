import { describe, test } from 'vitest'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { stringifyJson } from '../base/json.ts'
import { sleep } from '../base/sleep.ts'
import { seed, startBench } from './testing/bench.ts'

/** Runs a turn that is silent for longer than an outage may last, and lets `meddle` in once it has begun. */
async function slowRun(protocol, onTestFinished, meddle, options = { sandbox: undefined }) {
  const bench = await startBench(protocol)
  const proxy = await startFaultProxy(bench.info.backendUrl)
  onTestFinished(() => Promise.all([bench.stop(), proxy.stop()]))
  const turns = [{ prompt: 'Take a slow turn of 10 s' }]
  let hasMeddled = false
  return bench.run(
    { user_story: 'A story', x_app: 'faults', wallet_seed: seed(), turns },
    {
      ...options,
      backend: bench.backendAt(proxy.url),
      onProgress({ log }) {
        if (hasMeddled || !stringifyJson(log).includes('be silent')) return
        hasMeddled = true
        meddle({ bench, proxy })
      },
    },
  )
}

describe.concurrent.for(['g2', 'june'])('on %s', (protocol) => {
  test('a backend that dies is an error within seconds', async ({ expect, onTestFinished }) => {
    const run = await slowRun(protocol, onTestFinished, ({ bench }) => bench.stop())
    expect(run).toMatchObject({
      verdict: 'error',
      error: { message: 'The backend stopped answering during the run.' },
    })
    expect(run.durationMs).toBeLessThan(15_000)
  })

  test('a blip in a slow turn is none', async ({ expect, onTestFinished }) => {
    const run = await slowRun(protocol, onTestFinished, async ({ proxy }) => {
      const mend = proxy.dropRequest(/./)
      proxy.cutStreams()
      await sleep(3000)
      mend()
    })
    expect(run.verdict).toBe('passed')
  })
})

test.concurrent.for([
  ['g2', /attempts$/],
  ['actions', /result$/],
  ['june', /system/],
])('a blip on %s as the wallet answers is none', async ([protocol, path], context) => {
  const bench = await startBench(protocol)
  const proxy = await startFaultProxy(bench.info.backendUrl)
  context.onTestFinished(() => Promise.all([bench.stop(), proxy.stop()]))
  proxy.dropRequest(path, { times: 2 })
  const turns = [{ prompt: 'Swap 1 USDC for WETH', callback_after: { type: 'wallet:tx_complete' } }]
  const journey = { user_story: 'A story', x_app: 'swap', wallet_seed: seed(), turns }
  const run = await bench.run(journey, { backend: bench.backendAt(proxy.url) })
  context.expect(run.verdict).toBe('passed')
  context.expect(proxy.requests.filter((each) => path.test(each.path)).length).toBeGreaterThan(2)
})

test.concurrent('a sandbox that stops is an error at once', async ({ expect, onTestFinished }) => {
  const run = await slowRun('g2', onTestFinished, ({ bench }) => bench.stop(), {})
  expect([run.verdict, run.error?.message]).toEqual([
    'error',
    "The sandbox, or this run's chain, has stopped.",
  ])
})
