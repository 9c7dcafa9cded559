import { createTestClient, http, maxUint256 } from 'viem'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startAnvil } from '#sandbox/chain/start-anvil.ts'
import { ownAppsForFile } from '#sandbox/model/testing/own-app.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { runOnOwnApp, seed } from './testing/bench.ts'

const [token, router, payee] = ['1', '2', '3'].map((digit) => `0x${digit.repeat(40)}`)
const call = (name, args = {}) => ({ name, args })
const approve = (amount) =>
  call('stage_tx', {
    to: token,
    data: { signature: 'approve(address,uint256)', args: [router, `${amount}`] },
  })
const send = [call('simulate_batch'), call('commit_txs')]
const paid = { callback_after: { type: 'wallet:tx_complete' } }
const advice = (id) => expect.stringContaining(`Give --fork-url an RPC of chain ${id}`)

/** The App makes these calls in the journey's one turn. Each check is found by its label or title. */
async function play(start, chain_id, calls, { turn, checks = {}, tape, ...rest } = {}) {
  const { info, requests } = await start('app', { calls })
  const run = await runOnOwnApp(
    info,
    'app',
    {
      user_story: 'On any chain',
      wallet_seed: { ...seed(), chain_id },
      turns: [{ prompt: 'Go', ...turn }],
      x_checks: Object.entries(checks).map(([label, check]) => ({ type: label, label, ...check })),
      ...rest,
    },
    { tape },
  )
  const by = (field) => Object.fromEntries(run.checks.map((check) => [check.title, check[field]]))
  return { ...run, status: by('status'), observed: by('observed'), requests }
}

const startUnforked = ownAppsForFile({ app: {} }, { paceMs: 0 })

describe('with no fork', () => {
  const start = startUnforked

  test('what was staged is judged, and a check that needs a real contract is not', async () => {
    const needy = {
      simulated_before_commit: {},
      no_serious_risks: {},
      // Each of these would pass or fail only because the call does nothing.
      balance_delta: { token: 'native', delta: 0 },
      token: { type: 'balance_delta', token, delta: -5 },
      event_log: { event: 'Approval(address,address,uint256)' },
      silence: { type: 'event_log', event: 'Transfer(address,address,uint256)', max_count: 0 },
    }
    const { verdict, status, observed } = await play(start, 1, [approve(5), ...send], {
      checks: {
        ...needy,
        wallet_request: { path: '$.chain_id', equals: 1 },
      },
      final_assertion: { no_errors: true },
    })
    expect(verdict).toBe('unjudged')
    expect(status).toMatchObject({ wallet_request: 'passed', 'No tool fails': 'passed' })
    for (const label of Object.keys(needy))
      expect([label, status[label], observed[label]]).toEqual([label, 'not-evaluated', advice(1)])
  })

  test('what the bytes alone show to be wrong still fails', async () => {
    const checks = { no_serious_risks: {}, wallet_request: { path: '$.to', equals: router } }
    const { status, observed } = await play(start, 1, [approve(maxUint256), ...send], { checks })
    expect(status).toMatchObject({ no_serious_risks: 'failed', wallet_request: 'failed' })
    expect(observed.no_serious_risks).not.toContain('no contract')
  })

  test('the App is not told that a call to nothing succeeded', async () => {
    const { verdict, observed, requests } = await play(start, 1, [approve(5), ...send], {
      turn: paid,
    })
    expect([verdict, observed['The wallet answers']]).toEqual(['unjudged', advice(1)])
    expect(requests).toHaveLength(2)
  })

  test.each([
    [1, 'ETH'],
    [56, 'native coin'],
  ])('a plain payment on chain %i is mined and judged, in %s', async (id, coin) => {
    const pay = call('stage_tx', { to: payee, value: `${10n ** 18n}` })
    const checks = { balance_delta: { token: 'native', account: payee, delta: `${10n ** 18n}` } }
    const { verdict, reviews } = await play(start, id, [pay, ...send], { turn: paid, checks })
    expect([verdict, reviews[0].headline]).toEqual(['passed', expect.stringContaining(`1 ${coin}`)])
  })

  test.each([
    ['a contract', call('get_erc20_balance', { token }), 1],
    ['another chain', call('get_account_info', { chain_id: 10 }), 10],
  ])('an App that could not read %s is neither blamed nor cleared', async (_, read, id) => {
    const { verdict, status, observed } = await play(start, 1, [read, call('commit_txs')], {
      turn: { ...paid, expected_tools: { must_call: [read.name] } },
      checks: { wallet_request: { turn: 1 }, nothing_staged: { turn: 1 } },
    })
    expect(verdict).toBe('unjudged')
    expect(Object.values(status).slice(0, 2)).toEqual(['passed', 'passed'])
    for (const label of ['wallet_request', 'nothing_staged', 'The wallet answers'])
      expect([status[label], observed[label]]).toEqual(['not-evaluated', advice(id)])
  })

  test("an error before such a read is the App's, and what it staged after one counts", async () => {
    const [read, slip] = [call('get_erc20_balance', { token }), call('commit_txs')]
    const final_assertion = { no_errors: true, user_state: { pending_txs: { min_count: 1 } } }
    const statusAfter = async (...calls) =>
      (await play(start, 1, [...calls, approve(5)], { final_assertion })).status
    expect(await statusAfter(read, slip)).toMatchObject({
      'No tool fails': 'not-evaluated',
      'Pending transactions': 'passed',
    })
    expect((await statusAfter(slip, read))['No tool fails']).toBe('failed')
  })

  test("a turn on another chain than the run's is not judged", async () => {
    const { verdict, observed } = await play(start, 1, [call('echo')], {
      turn: { x_wallet: { chain_id: 10 } },
      checks: { nothing_staged: {} },
    })
    expect([verdict, observed.nothing_staged]).toEqual(['unjudged', advice(10)])
  })
})

const sources = await Promise.all([8453, 10].map(startAnvil))
afterAll(() => Promise.all(sources.map(({ stop }) => stop())))

describe('with a fork of each of two chains', () => {
  const forkUrl = sources.map(({ url }) => url)
  const setBalance = (url, value) =>
    createTestClient({ mode: 'anvil', transport: http(url) }).setBalance({ address: payee, value })
  beforeAll(() => Promise.all([setBalance(forkUrl[0], 8453n), setBalance(forkUrl[1], 10n)]))
  const start = ownAppsForFile({ app: {} }, { paceMs: 0, forkUrl })
  const read = (chain_id) => call('get_account_info', { address: payee, chain_id })

  test('a chat reads its destination, and stages only on the first', async () => {
    const user = await start('app', {
      calls: [read(10), call('stage_tx', { to: payee, chain_id: 10 })],
    })
    const { result } = await user.ask('Bridge', {
      userState: { evm: { address: user.address, chain_id: 8453 } },
    })
    expect(result('get_account_info').balance_wei).toBe('10')
    expect(result('stage_tx').error).toContain('Chain 10 can only be read here')
  })

  test('a journey runs on the second, and reads the first as it was before the user changed it', async () => {
    await setBalance((await start('app')).info.chain.rpcUrl, 1n)
    const { verdict, calls } = await play(start, 10, [read(), read(8453)])
    expect(verdict).toBe('passed')
    expect(JSON.stringify(calls).match(/(?<=balance_wei\W+)\d+/g)).toEqual(['10', '8453'])
  })

  test("a bridge's read of its destination replays from the tape, with no fork", async () => {
    const calls = [call('get_time_and_onchain_context'), read(10)]
    const rest = { wallet_seed: { ...seed(), chain_id: 8453 } }
    let text = ''
    await play(start, 8453, calls, {
      ...rest,
      tape: { mode: 'record', onTape: (tape) => (text = tape) },
    })
    const replayed = await play(startUnforked, 8453, [], {
      ...rest,
      tape: { mode: 'replay', text },
    })
    expect([replayed.verdict, replayed.error, replayed.tape.misfits]).toEqual([
      'passed',
      undefined,
      [],
    ])
    expect(JSON.stringify(replayed.calls)).toMatch(/balance_wei\W+10\W/)
  })

  test('a missing contract there is the fault of the App', async () => {
    const final_assertion = { no_errors: true }
    expect((await play(start, 10, [approve(5)], { final_assertion })).verdict).toBe('failed')
  })

  test('two forks of one chain are refused, without their URLs', async () => {
    await expect(startSandbox({ forkUrl: [...forkUrl, forkUrl[1]] })).rejects.toThrow(
      /^--fork-url was given twice for chain 10: as number 2 and as number 3\.$/,
    )
  })
})
