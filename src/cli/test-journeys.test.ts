import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPublicClient, erc20Abi, http } from 'viem'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { fundSeed } from '#core/journeys/fund-seed.ts'
import { JourneyChain } from '#core/journeys/journey-chain.ts'
import { contracts, routerAbi } from '#sandbox/chain/contracts.ts'
import { startAnvil } from '#sandbox/chain/start-anvil.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { withFork } from './journeys/with-fork.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

const address = '0x4444444444444444444444444444444444444444'
const sandboxes = {}

beforeAll(async () => {
  for (const protocol of ['g2', 'june']) {
    sandboxes[protocol] = await startSandbox({ protocol, paceMs: 1 })
  }
})
afterAll(() => Promise.all(Object.values(sandboxes).map((sandbox) => sandbox.stop())))

const journey = (turn, rest = {}) =>
  JSON.stringify({
    user_story: 'A story',
    wallet_seed: { address, chain_id: 31337 },
    turns: [turn],
    ...rest,
  })
const quote = { prompt: 'Quote 10 USDC for WETH', expected_tools: { must_call: ['get_quote'] } }

async function watch(url = sandboxes.g2.info.backendUrl) {
  const proxy = await startFaultProxy(url)
  onTestFinished(proxy.stop)
  return proxy
}

async function run(files, flags = {}) {
  const root = folderWith(files)
  const [junit, html] = ['out/report.xml', 'out/report.html'].map((name) => join(root, name))
  const { terminal, output } = capturedTerminal()
  const status = await testJourneys(
    { paths: [root], backendUrl: sandboxes.g2.info.backendUrl, junit, html, json: true, ...flags },
    { terminal, signal: new AbortController().signal },
  )
  const [xml, page] = [junit, html].map((path) => readFileSync(path, 'utf8'))
  const report = JSON.parse(output.stdout)
  const runs = report.journeys.flatMap(({ runs }) => runs)
  return {
    status,
    ...output,
    xml,
    report,
    runs,
    everything: [output.stdout, output.stderr, xml, page].join(),
  }
}

test("its own sandbox opens private and unlisted Apps, and commits on the sandbox's chain", async () => {
  const paths = ['public/journeys/invoices.test.json', 'public/journeys/swap.test.json']
  const { status, report } = await run(
    {},
    { paths, backendUrl: undefined, protocol: 'g3', concurrency: 2 },
  )
  expect(report.totals).toEqual({ passed: 2, failed: 0, unjudged: 0, errors: 0, drafts: 0 })
  expect(status).toBe(0)
})

test('an App that its own sandbox lacks is answered with the flags that reach one', async () => {
  const files = { 'mine.test.json': journey(quote, { x_app: 'mine' }) }
  const { status, runs } = await run(files, { backendUrl: undefined })
  expect(status).toBe(2)
  expect(runs[0].error.hint).toMatch(/--plugin .* --backend-url/)
  expect((await run(files)).runs[0].error.hint).toMatch(/server_tags/)
})

test('the App comes from x_app or aomi.toml, and is never guessed', async () => {
  const { status, report } = await run({
    'a/aomi.toml': '[app]\nname = "swap"',
    'a/other.test.json': journey(quote),
    'a/test.json': journey(quote),
    'a/tests/draft.json': '{"user_story": "Later"}',
    'a/tests/named.json': journey({ prompt: 'Hello' }, { x_app: 'vaults' }),
    'a/tests/plain.json': journey(quote),
  })
  expect(report.journeys.map(({ runs, notRun }) => runs[0]?.app ?? notRun.reason)).toEqual([
    expect.stringContaining('No App is named'),
    'swap',
    expect.stringContaining('draft'),
    'vaults',
    'swap',
  ])
  expect([status, report.totals.passed]).toEqual([2, 3])
})

test('repeats and models share one sign-in, and make a grid', async () => {
  const { url, requests } = await watch()
  const model = (await (await fetch(`${url}/api/public/catalog/models`)).json()).slice(0, 2)
  const { status, runs, stderr } = await run(
    { 'test.json': journey(quote, { x_app: 'vaults' }) },
    { backendUrl: url, app: 'swap', repeat: 2, concurrency: 3, model },
  )
  expect(runs.map((run) => run.model)).toEqual([model[0], model[0], model[1], model[1]])
  expect(requests.filter(({ path }) => path.includes('anonymous'))).toHaveLength(1)
  expect(stderr.match(/100% \(2\/2\)/g)).toHaveLength(2)
  expect(status).toBe(0)
})

test('a failure shows its evidence, outweighs an invalid file, and reveals no credential', async () => {
  const turn = {
    prompt: 'Fail a tool call planted-key planted-token',
    expected_tools: { must_call: ['absent'] },
  }
  const { status, stderr, xml, everything } = await run(
    { 'a.test.json': journey(turn), 'b.test.json': '{' },
    { app: 'faults', apiKey: 'planted-key', accountToken: 'planted-token' },
  )
  expect(stderr).toMatch(
    /Expected: .*absent.*Observed: .*Problem: .*timed out.*User: .*Tools: .*App: /s,
  )
  expect(xml).toContain('tests="2" failures="1" errors="1"')
  expect(everything).toContain('[redacted] [redacted]')
  expect(everything).not.toContain('planted')
  expect(status).toBe(1)
})

test('a key that spells part of a verdict does not change it', async () => {
  const files = { 'test.json': journey(quote) }
  const { status, report } = await run(files, { app: 'swap', accountToken: 'pass' })
  expect([status, report.verdict]).toEqual([0, 'passed'])
})

test('a run that needs a key or an opt-in names the flag', async () => {
  const { status, runs } = await run({
    'a.test.json': journey({ prompt: 'List the invoices' }, { x_app: 'invoices' }),
    'b.test.json': journey(
      { ...quote, callback_after: { type: 'wallet:tx_complete' } },
      { x_app: 'swap' },
    ),
  })
  expect(runs.map(({ error }) => /--[\w-]+/.exec(error.hint)?.[0])).toEqual([
    '--api-key',
    '--allow-made-up-callbacks',
  ])
  expect(status).toBe(2)
})

test('a backend that refuses, and drafts alone, are status 2 with a report', async () => {
  const proxy = await watch()
  proxy.answer(/anonymous/, { status: 429 })
  const refused = await run({ 'test.json': journey(quote) }, { app: 'swap', backendUrl: proxy.url })
  expect(refused).toMatchObject({ status: 2, xml: expect.stringContaining('errors="1"') })
  const drafts = await run({ 'test.json': '{"user_story": "Later"}' })
  expect(drafts).toMatchObject({ status: 2, xml: expect.stringContaining('<skipped') })
})

test('a bad report path stops the command before any request, and spares a journey', async () => {
  const { url, requests } = await watch()
  const kept = join(folderWith({ 'test.json': 'kept' }), 'test.json')
  for (const junit of [kept, join(kept, 'report.xml')]) {
    const running = run({ 'test.json': journey(quote) }, { app: 'swap', backendUrl: url, junit })
    await expect(running).rejects.toThrow('A report cannot be written')
  }
  expect([requests, readFileSync(kept, 'utf8')]).toEqual([[], 'kept'])
})

describe('on a fork', () => {
  const { usdc, weth, router } = contracts
  const clientOf = (url) => createPublicClient({ transport: http(url), cacheTime: 0 })
  const balanceOf = (client, token) =>
    client.readContract({
      address: token,
      abi: erc20Abi,
      functionName: 'balanceOf',
      args: [address],
    })
  const stateOf = (client) =>
    Promise.all([
      client.getBalance({ address }),
      balanceOf(client, usdc),
      balanceOf(client, weth),
      client.getBlockNumber(),
      client.getTransactionCount({ address }),
    ])

  test.for([
    ['g2', false],
    ['june', true],
  ])(
    'a swap has exact results and leaves no mark (%s, made-up callback: %s)',
    async ([protocol, isMadeUp]) => {
      const { backendUrl, chain } = sandboxes[protocol].info
      const source = clientOf(chain.rpcUrl)
      const [backend, rpc] = await Promise.all([watch(backendUrl), watch(chain.rpcUrl)])
      const [, bought] = await source.readContract({
        address: router,
        abi: routerAbi,
        functionName: 'getAmountsOut',
        args: [100_000_000n, [usdc, weth]],
      })
      const callback_after = isMadeUp ? { type: 'wallet:tx_complete' } : undefined
      const x_checks = [
        { type: 'balance_delta', token: usdc, delta: '-100000000' },
        { type: 'balance_delta', token: weth, delta: String(bought) },
        { type: 'balance_delta', token: 'native', delta: '0' },
        { type: 'event_log', event: 'Approval(address,address,uint256)', address: usdc },
      ]
      const execute = vi.spyOn(JourneyChain.prototype, 'execute')
      onTestFinished(() => execute.mockRestore())
      const before = await stateOf(source)

      const { status, runs, everything } = await run(
        {
          'test.json': journey({ prompt: 'Swap 100 USDC for WETH', callback_after }, { x_checks }),
        },
        {
          app: 'swap',
          backendUrl: backend.url,
          forkUrl: [`${rpc.url}/?key=planted-fork-key`],
          repeat: 2,
          concurrency: 2,
          allowMadeUpCallbacks: isMadeUp,
        },
      )
      expect(
        runs.flatMap(({ checks }) => checks).filter(({ status }) => status !== 'passed'),
      ).toEqual([])
      expect(status).toBe(0)
      expect(await stateOf(source)).toEqual(before)
      expect(rpc.requests.map(({ body }) => body).join()).not.toMatch(
        /eth_send|evm_|anvil_(set|deal|imp)/,
      )
      expect(everything).not.toContain('planted')

      const hashes = execute.mock.settledResults.map(({ value }) => value.hash.slice(2))
      const heard = JSON.stringify(backend.requests)
      expect(hashes).toHaveLength(4)
      expect(hashes.filter((hash) => heard.includes(hash))).toEqual([])
      expect(/0x[0-9a-f]{64}/.test(heard)).toBe(isMadeUp)
    },
  )

  test('x_tokens sets the balance of any account, on the fork alone, and names a wrong token', async () => {
    const { rpcUrl } = sandboxes.g2.info.chain
    const other = `0x${'2'.repeat(40)}`
    const seeded = (...x_tokens) => ({ wallet_seed: { address, x_tokens }, turns: [] })
    const funded = await withFork(rpcUrl, new AbortController().signal, async (fork) => {
      await expect(fundSeed(fork, seeded({ token: other, amount: 1n }))).rejects.toThrow(
        `There is no contract at ${other} on chain 31337.`,
      )
      await fundSeed(
        fork,
        seeded({ token: weth, amount: 123n }, { token: weth, amount: 7n, account: other }),
      )
      const client = clientOf(fork.rpcUrl)
      const call = { address: weth, abi: erc20Abi, functionName: 'balanceOf', args: [other] }
      return [await balanceOf(client, weth), await client.readContract(call)]
    })
    expect([...funded, await balanceOf(clientOf(rpcUrl), weth)]).toEqual([123n, 7n, 0n])
  })

  test('with no fork, x_tokens sets a token that is there, and says which is not', async () => {
    const absent = `0x${'2'.repeat(40)}`
    const x_tokens = [weth, absent].map((token) => ({ token, amount: '7000000000000000000' }))
    const turn = { prompt: 'What are my balances?' }
    const more = { x_app: 'default', wallet_seed: { address, x_tokens } }
    const { runs } = await run({ 'test.json': journey(turn, more) }, { backendUrl: undefined })
    expect(runs[0].turns[0].answer).toMatch(/WETH\W+7\b|\b7 WETH/)
    expect(runs[0].problems).toEqual([expect.stringContaining(`x_tokens names ${absent}`)])
  })

  test("with no backend, the command's own sandbox runs on the fork", async () => {
    const source = await startAnvil(8453)
    onTestFinished(source.stop)
    const shipped = readFileSync('public/journeys/swap.test.json', 'utf8')
    const files = { 'test.json': shipped.replaceAll('31337', '8453') }
    const { status, runs } = await run(files, { forkUrl: [source.url], backendUrl: undefined })
    expect([status, runs[0].verdict]).toEqual([0, 'passed'])
    expect(await createPublicClient({ transport: http(source.url) }).getBlockNumber()).toBe(0n)
  })

  test("with another backend, a journey gets its own chain's fork, and two for one chain are refused", async () => {
    const other = await startAnvil(8453)
    onTestFinished(other.stop)
    const x_checks = [{ type: 'balance_delta', token: usdc, delta: '-100000000' }]
    const files = {
      'test.json': journey({ prompt: 'Swap 100 USDC for WETH' }, { x_app: 'swap', x_checks }),
    }
    const forkUrl = [other.url, sandboxes.g2.info.chain.rpcUrl]
    expect((await run(files, { forkUrl })).status).toBe(0)
    const twice = await run(files, { forkUrl: [other.url, other.url] })
    expect(twice.status).toBe(2)
    expect(twice.stderr).toContain('--fork-url was given twice for chain 8453')
  })

  test('a source that fails in the middle of a run is named, and the App is not blamed', async () => {
    const rpc = await watch(sandboxes.g2.info.chain.rpcUrl)
    const isOfToken = ({ body }) => body.includes(weth.toLowerCase())
    rpc.answer(isOfToken, { status: 402, body: 'Out of credit' })
    const files = { 'test.json': journey({ prompt: 'Swap 100 USDC for WETH' }, { x_app: 'swap' }) }
    const { status, runs } = await run(files, { forkUrl: [rpc.url] })
    expect([status, runs[0].error.message]).toEqual([
      2,
      "The fork's source answered 402 (Out of credit).",
    ])
  })

  test('a source that refuses is an error, and its URL is not shown', async () => {
    const rpc = await watch(sandboxes.g2.info.chain.rpcUrl)
    rpc.answer(/./, { status: 401, body: 'Unknown key planted-fork-key' })
    const files = { 'test.json': journey(quote, { x_app: 'swap' }) }
    const forkUrl = [`${rpc.url}/v2/planted-fork-key`]
    const { status, runs, everything } = await run(files, { forkUrl })
    expect([status, runs[0].error.message]).toEqual([2, 'The chain could not be forked.'])
    expect(everything).not.toContain('planted')
    const own = await run(files, { forkUrl, backendUrl: undefined })
    expect(own.status).toBe(2)
    expect(own.everything).toContain('The chain could not be forked.')
    expect(own.everything).not.toContain('planted')
  })

  test.skipIf(process.platform === 'win32')(
    'Ctrl-C interrupts the turn, writes the report and leaves no process',
    async () => {
      const { url, requests, openStreams } = await watch()
      const root = folderWith({ 'test.json': journey({ prompt: 'Take a slow turn' }) })
      const junit = join(root, 'report.xml')
      const flags = [
        '--app=faults',
        '--repeat=2',
        `--backend-url=${url}`,
        `--junit=${junit}`,
        `--fork-url=${sandboxes.g2.info.chain.rpcUrl}`,
      ]
      const child = spawn(
        process.execPath,
        ['--import', 'tsx', 'src/cli/main.ts', 'test', root, ...flags],
        {
          detached: true,
          stdio: 'ignore',
          env: { PATH: process.env.PATH },
        },
      )
      onTestFinished(() => void child.kill('SIGKILL'))
      await vi.waitUntil(openStreams, { timeout: 20_000 })
      process.kill(-child.pid, 'SIGINT')

      expect(await once(child, 'close')).toEqual([2, null])
      expect(requests.filter(({ path }) => path.endsWith('/interrupt'))).toHaveLength(1)
      expect(readFileSync(junit, 'utf8')).toContain('tests="2" failures="0" errors="2"')
      await vi.waitFor(() => expect(() => process.kill(-child.pid, 0)).toThrow('ESRCH'), 5000)
    },
  )
})
