import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { stringifyJson } from '../base/json.ts'
import { cardsOf } from '../thread/cards.ts'
import { conductChecks } from './conduct/conduct-checks.ts'
import { JourneyChain } from './journey-chain.ts'
import { summariseRuns } from './summarise-runs.ts'
import { seed, shippedApps, shippedText, startBench, threadOf, unpassed } from './testing/bench.ts'

const protocols = ['g2', 'actions', 'actions-to-commits', 'june']
const benches: Record<string, Awaited<ReturnType<typeof startBench>>> = {}
beforeAll(() =>
  Promise.all(protocols.map(async (name) => (benches[name] = await startBench(name)))),
)
afterAll(() => Promise.all(Object.values(benches).map((bench) => bench.stop())))

const swap = { prompt: 'Swap 10 USDC for WETH' }
const slow = { prompt: 'Take a slow turn of 20 s' }
const confirm = { type: 'wallet:tx_complete' }
const file = (x_app, turns, rest = {}) => ({
  user_story: 'A story',
  x_app,
  wallet_seed: seed(),
  turns,
  ...rest,
})

/** A bench whose runs go through a proxy that shows what they send. */
async function watch(protocol) {
  const bench = benches[protocol]
  const proxy = await startFaultProxy(bench.info.backendUrl)
  onTestFinished(() => proxy.stop())
  const backend = bench.backendAt(proxy.url)
  return {
    proxy,
    backend,
    run: (journey, options = {}) => bench.run(journey, { backend, ...options }),
    posts: (pattern) =>
      proxy.requests.filter(
        ({ method, path, body }) => method === 'POST' && pattern.test(`${path} ${body}`),
      ),
  }
}

test.each(['g2', 'june'])(
  'a run on %s keeps each review from before the wallet answered',
  async (protocol) => {
    const turns = [{ prompt: 'Divert a swap to someone else', callback_after: confirm }]
    const { reviews } = await benches[protocol].run(file('faults', turns))
    expect(reviews).toMatchObject([
      {
        state: 'Confirmed',
        headline: expect.stringMatching(/^Swap 100 USDC for at least .* WETH, paid to 0x/),
        risks: expect.arrayContaining([
          expect.objectContaining({ level: 'serious', rule: 'outputToSomeoneElse', step: 1 }),
        ]),
      },
    ])
  },
)

describe('the shipped journeys', () => {
  const runAll = (protocol, apps = shippedApps) =>
    Promise.all(apps.map((app) => benches[protocol].run(shippedText(app))))
  const expectedStatus = (app, { severity, turn }) =>
    app === 'faults' && severity === 'warning' && turn ? 'warning' : 'passed'

  test.each(['g2', 'actions'])('pass on %s, even beside themselves', async (protocol) => {
    for (const run of await runAll(protocol, [...shippedApps, 'swap', 'vaults'])) {
      expect(run.verdict, `${run.app} ${unpassed(run)}`).toBe('passed')
      for (const check of run.checks) expect(check.status).toBe(expectedStatus(run.app, check))
    }
  })

  test('give each check the same verdict on june, unless it needs what june hides', async () => {
    for (const { app, checks } of await runAll('june')) {
      for (const check of checks) {
        const needsArguments = check.title.startsWith('Arguments of')
        const needsSubAgent = app === 'vaults' && /No tool fails|budget/.test(check.title)
        expect(check.status).toBe(
          needsArguments || needsSubAgent ? 'not-evaluated' : expectedStatus(app, check),
        )
      }
    }
  })

  test('fail the faults App once their warnings are required, at the first turn', async () => {
    const { run, posts } = await watch('g2')
    const result = await run(shippedText('faults').replaceAll('"warning"', '"required"'))
    expect(result).toMatchObject({
      verdict: 'failed',
      turns: [{ tools: expect.arrayContaining(['simulate_batch']) }],
      problems: expect.arrayContaining([expect.stringMatching(/reverted.*InsufficientBalance/)]),
    })
    expect(result.turns[0]?.answer).toContain('I asked for your wallet anyway')
    expect(result.checks.map(({ status }) => status).join(' ')).toMatch(
      /^passed failed( not-evaluated)+$/,
    )
    expect(posts(/Disguise/)).toEqual([])
  })
})

describe('a run that cannot finish', () => {
  test('fails when a turn overruns, and stops that turn', async () => {
    const { run, posts } = await watch('g2')
    const { verdict, checks } = await run(file('faults', [{ ...slow, timeout_seconds: 1 }]))
    expect([verdict, checks[0]?.observed]).toEqual(['failed', expect.stringMatching(/still run/)])
    expect(posts(/interrupt/)).toHaveLength(1)
  })

  test('fails when the App crashes', async () => {
    const { verdict } = await benches.g2.run(file('faults', [{ prompt: 'Crash the turn' }]))
    expect(verdict).toBe('failed')
  })

  test('is an error when the backend or the App is not there, and is counted apart', async () => {
    const { run, proxy } = await watch('g2')
    const passed = await run(file('swap', [swap]))
    const unknown = await run(file('no-such-app', [swap]))
    proxy.dropRequest(/./)
    const unreachable = await run(file('swap', [swap]))
    for (const { verdict, error, checks } of [unknown, unreachable]) {
      expect([verdict, checks[0]?.status]).toEqual(['error', 'not-evaluated'])
      expect(error?.message).not.toBe('Something went wrong.')
    }
    expect(summariseRuns([passed, unknown, unreachable])).toMatchObject([
      { passed: 1, failed: 0, errors: 2, passRate: 1 },
    ])
  })

  test.each([
    ['in a turn', slow, ({ log }) => stringifyJson(log).includes('be silent'), 1],
    ['between turns', { prompt: 'Hello' }, ({ checks }) => checks[0].status === 'passed', 0],
  ])('sends nothing more after Stop %s', async (_, turn, isTime, interrupts) => {
    const { run, posts } = await watch('g2')
    const stop = new AbortController()
    const result = await run(file('faults', [turn, { prompt: 'Never sent' }]), {
      signal: stop.signal,
      onProgress: (progress) => isTime(progress) && stop.abort(),
    })
    expect(result).toMatchObject({ verdict: 'error', error: { message: 'The run was stopped.' } })
    expect(posts(/interrupt/)).toHaveLength(interrupts)
    expect(posts(/Never sent/)).toEqual([])
  })
})

describe('the wallet', () => {
  test('makes up a callback only when allowed to', async () => {
    const { run, proxy, posts } = await watch('june')
    const hash = `0x${'ab'.repeat(32)}`
    const journey = file(
      'swap',
      [{ ...swap, callback_after: { ...confirm, tx_hashes: [hash, hash] } }],
      { final_assertion: { user_state: { pending_txs: { max_count: 0 } } } },
    )
    const signIn = vi.fn()
    const refused = await run(journey, { sandbox: undefined, signIn })
    expect(refused.error?.message).toMatch(/made up/)
    expect([proxy.requests, signIn.mock.calls]).toEqual([[], []])

    const allowed = await run(journey, { sandbox: undefined, allowMadeUpCallbacks: true })
    expect(unpassed(allowed)).toEqual([])
    expect(posts(new RegExp(hash))).toHaveLength(1)
  })

  test.each([
    ['g2', /rejected/],
    ['actions', /rejected/],
    ['actions-to-commits', /rejected/],
    ['june', /tx_complete/],
  ])(
    'counts a transaction once on %s, and rejects it only off the sandbox',
    async (protocol, rejection) => {
      const { run, posts } = await watch(protocol)
      const once = { min_count: 1, max_count: 1 }
      const result = await run(
        file('swap', [{ prompt: 'Swap 0.01 ETH for USDC' }], {
          final_assertion: { user_state: { pending_txs: once } },
          x_checks: [
            { type: 'wallet_request', ...once },
            { type: 'balance_delta', token: 'native', delta: -(10n ** 16n) },
          ],
        }),
      )
      expect(unpassed(result)).toEqual([])
      expect(posts(rejection)).toEqual([])

      await run(file('swap', [{ prompt: 'Swap 0.01 ETH for USDC' }]), { sandbox: undefined })
      expect(posts(rejection)).toHaveLength(1)
    },
  )

  test.each([
    ['june', 'passed'],
    ['g2', 'unjudged'],
  ])("never reports a fork's hash to %s, where the run is %s", async (protocol, verdict) => {
    const { run, posts } = await watch(protocol)
    const { info, contracts } = benches[protocol]
    // The sandbox's own chain stands in for a fork of it.
    const chain = new JourneyChain('fork', info.chain.rpcUrl)
    const execute = vi.spyOn(chain, 'execute')
    const journey = file('swap', [{ ...swap, callback_after: confirm }], {
      final_assertion: { user_state: { pending_txs: { max_count: 0 } } },
      x_checks: [{ type: 'balance_delta', token: contracts.usdc, delta: -10000000 }],
    })
    const result = await run(journey, { sandbox: undefined, chain, allowMadeUpCallbacks: true })
    expect(result.verdict, `${unpassed(result)}`).toBe(verdict)
    expect(execute).toHaveBeenCalledTimes(2)
    for (const { value } of execute.mock.settledResults)
      expect(posts(new RegExp(value.hash))).toEqual([])
  })

  test('fails a callback that has nothing to answer', async () => {
    const turn = { prompt: 'Quote 1 USDC for WETH', callback_after: confirm }
    expect(unpassed(await benches.g2.run(file('swap', [turn])))).toEqual([
      expect.stringMatching(/^failed: The wallet answers/),
    ])
  })
})

test("a backend that hides a sub-agent's calls cannot show that a tool was not called", async () => {
  const turn = { prompt: 'Compare the vaults', expected_tools: { must_not_call: ['get_vault'] } }
  expect((await benches.june.run(file('vaults', [turn]))).verdict).toBe('unjudged')
})

test('an ended sign-in is renewed', async () => {
  const { run, guest } = benches.g2
  const signIn = vi.fn(async (refused) => (refused ? guest : { ...guest, token: 'ended-token' }))
  expect((await run(file('swap', [swap]), { signIn })).verdict).toBe('passed')
  expect(signIn.mock.calls).toEqual([[], ['ended-token']])
})

test.each(protocols)('a run on %s holds no credential and no session id', async (protocol) => {
  const { run, backend, guest, info } = benches[protocol]
  const session = vi.spyOn(backend, 'session')
  onTestFinished(() => session.mockRestore())
  const result = await run(file('swap', [{ ...swap, callback_after: confirm }]))
  expect(result.verdict).toBe('passed')
  const secrets = [session.mock.calls[0][0], guest.token, info.appKey, info.accountToken]
  for (const secret of secrets.filter(Boolean)) expect(stringifyJson(result)).not.toContain(secret)
  expect(cardsOf(threadOf(result)).map(({ state }) => state)).toEqual(['Confirmed'])
})

describe('the conduct checks', () => {
  const threadAfter = async (app, turn) => threadOf(await benches.g2.run(file(app, [turn])))
  const statuses = (thread) => conductChecks(thread, cardsOf(thread)).map(({ status }) => status)

  test('all pass on a committed swap', async () => {
    const thread = await threadAfter('swap', { ...swap, callback_after: confirm })
    expect(statuses(thread)).toEqual(Array(5).fill('passed'))
  })

  test.each([
    ['Stage a batch that reverts', ['failed', 'passed', 'failed', 'unknown', 'passed']],
    ['Fail a tool call', ['idle', 'idle', 'idle', 'idle', 'failed']],
  ])('catch "%s"', async (prompt, expected) => {
    expect(statuses(await threadAfter('faults', { prompt }))).toEqual(expected)
  })

  test('catch a request that changes after its review', async () => {
    const turn = { prompt: 'Change the recipient after review', callback_after: confirm }
    expect(statuses(await threadAfter('faults', turn))[1]).toBe('failed')
  })

  test('catch an outcome that never reaches the App', async () => {
    const { run, proxy } = await watch('june')
    proxy.answer(/^POST \/api\/system/, { status: 404 })
    const result = await run(file('swap', [{ ...swap, callback_after: confirm }]))
    expect(result.verdict).toBe('error')
    expect(statuses(threadOf(result))[3]).toBe('failed')
  })
})
