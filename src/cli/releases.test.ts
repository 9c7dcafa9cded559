import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { startModelServer } from '#sandbox/model/testing/model-server.ts'
import { cargoTarget, needsCargo, tipJarCrate } from '#sandbox/plugins/testing/crates.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { apps } from './apps.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

let sandbox: Awaited<ReturnType<typeof startSandbox>>
beforeAll(async () => {
  sandbox = await startSandbox({ protocol: 'g2', paceMs: 0 })
})
afterAll(() => sandbox.stop())

const journeyOf = (prompt, tool) =>
  JSON.stringify({
    user_story: 'A story',
    turns: [{ prompt, expected_tools: { must_call: [tool] } }],
  })

function start(command, flags, signal = new AbortController().signal) {
  const { terminal, output } = capturedTerminal()
  const ended = command(flags, { terminal, signal }).then((status) => ({ status, ...output }))
  return Object.assign(ended, { output })
}

/** The sandbox as a hosted backend, whose list gives the swap App whichever release was deployed. */
async function hosted(tag) {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  let undo = () => {}
  function deploy(app_release_tag, fields = {}) {
    undo()
    const body = JSON.stringify([{ name: 'swap', app_release_tag, ...fields }])
    const headers = { 'content-type': 'application/json' }
    undo = proxy.answer(/^GET \S+\/apps/, { status: 200, body, headers })
  }
  deploy(tag)
  const root = folderWith({ 'test.json': journeyOf('Quote 10 USDC for WETH', 'get_quote') })
  const [junit, html] = ['report.xml', 'report.html'].map((name) => join(root, name))
  const isTurn = ({ body }) => body.includes('Quote 10')
  return {
    root,
    deploy,
    flags: { paths: [root], backendUrl: proxy.url, app: 'swap', junit, html, json: true },
    turns: () => proxy.requests.filter(isTurn).length,
    deployDuringTurn(number, next) {
      const listen = () => void (proxy.requests.filter(isTurn).length === number && deploy(next))
      proxy.answer((request) => isTurn(request) && listen(), { status: 500 })
    },
  }
}

test('a deploy in mid-round splits the pass rate, and every report names the releases', async () => {
  const { flags, deployDuringTurn } = await hosted('v1')
  expect((await start(apps, { backendUrl: flags.backendUrl })).stdout).toContain('(release v1)')
  deployDuringTurn(2, 'v2')
  const { stdout, stderr } = await start(testJourneys, { ...flags, repeat: 3 })
  expect(JSON.parse(stdout).journeys[0].summaries).toMatchObject(
    ['v1', 'v1 → v2', 'v2'].map((release) => ({ release, passed: 1 })),
  )
  expect(stderr).toMatch(/default +v2 +100% \(1\/1\)/)
  expect(readFileSync(flags.html, 'utf8')).toContain('swap, release v2,')
  expect(readFileSync(flags.junit, 'utf8')).toContain('<property name="release" value="v2"/>')
})

test('no turn is spent until the expected release has loaded, and none counts once it is gone', async () => {
  const { flags, deploy, deployDuringTurn, turns } = await hosted('v1')
  const running = start(testJourneys, { ...flags, expectRelease: 'v2', repeat: 2 })
  const told = (text) =>
    vi.waitFor(() => expect(running.output.stderr).toContain(text), { timeout: 5000 })
  await told('Waiting for release v2 of swap. It is on v1.')
  deploy('v2', { artifact_ready: false })
  await told('names no live release')
  expect(turns()).toBe(0)
  deployDuringTurn(2, 'v3')
  deploy('v2')
  const { status, stdout } = await running
  expect(JSON.parse(stdout).journeys[0].runs).toMatchObject([
    { release: 'v2', verdict: 'passed' },
    { release: 'v2 → v3', verdict: 'error', error: { code: 'other-release' } },
  ])
  expect(status).toBe(2)
})

test('when time is up, the reports say which release was live', async () => {
  const { flags, turns } = await hosted('v1')
  const time = new AbortController()
  const running = start(testJourneys, { ...flags, expectRelease: 'v2' }, time.signal)
  await vi.waitFor(() => expect(running.output.stderr).toContain('Waiting'), { timeout: 5000 })
  time.abort()
  expect([(await running).status, turns()]).toEqual([2, 0])
  expect(readFileSync(flags.junit, 'utf8')).toContain(
    'Release v2 of swap is not live. It is on v1.',
  )
})

test('a baseline of 0.1.0 that PowerShell saved is read, and a bad one costs no turn', async () => {
  const { root, flags, turns } = await hosted('v2')
  const baseline = join(root, 'baseline.json')
  await expect(start(testJourneys, { ...flags, baseline })).rejects.toThrow('cannot be read')
  const printed = readFileSync(new URL('testing/report-0.1.0.json', import.meta.url), 'utf8')
  writeFileSync(baseline, printed.slice(0, 200))
  await expect(start(testJourneys, { ...flags, baseline })).rejects.toThrow('is not JSON')
  expect(turns()).toBe(0)

  writeFileSync(baseline, `\ufeff${printed}`, 'utf16le')
  const { stderr } = await start(testJourneys, { ...flags, baseline })
  expect(stderr).toContain('Against the baseline: 0 regressions, 2 unchanged')
  expect(stderr).toMatch(
    /Before: swap, release unknown, 1 run\n +Now: swap, release v2, 1 run\n +Too few/,
  )
})

test.runIf(needsCargo())(
  "a broken preamble shows as one check's regression between two builds",
  { timeout: 300_000 },
  async () => {
    vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
    onTestFinished(() => void vi.unstubAllEnvs())
    const root = folderWith({ 'split.test.json': journeyOf('Split 0.3 ETH by 3', 'split_bill') })
    const edit = (file, from, to) =>
      writeFileSync(
        join(root, file),
        readFileSync(join(tipJarCrate, file), 'utf8').replace(from, to),
      )
    cpSync(join(tipJarCrate, 'src'), join(root, 'src'), { recursive: true })
    // Under its own name, it would overwrite the library that other tests load.
    for (const file of ['Cargo.toml', 'Cargo.lock']) edit(file, '"tip-jar"', '"tip-jar-copy"')
    const model = await startModelServer(({ system, last }) =>
      last.startsWith('Split') && system.includes('call `split_bill`')
        ? { calls: [{ name: 'split_bill', args: { total_eth: '0.3', people: 3 } }] }
        : { text: 'Each pays 0.1 ETH.' },
    )
    onTestFinished(model.stop)
    const [baseline, html] = ['baseline.json', 'report.html'].map((name) => join(root, name))
    const flags = { paths: [root], providerUrl: model.url, repeat: 4, concurrency: 4, json: true }

    const good = await start(testJourneys, flags)
    writeFileSync(baseline, good.stdout)
    edit('src/lib.rs', 'call `split_bill`. Never do', 'do')
    // This protocol lists no release, so the build has to come from the sandbox.
    const broken = await start(testJourneys, { ...flags, baseline, html, protocol: 'g3' })

    expect([good.status, broken.status]).toEqual([0, 1])
    const [{ before, after, checks }] = JSON.parse(broken.stdout).comparisons
    expect(checks).toMatchObject([{ change: 'regression' }, { change: 'unchanged' }])
    expect(`${before.release} ${after.release}`).toMatch(
      /^(0\.1\.0\+\w{12}) (?!\1)0\.1\.0\+\w{12}$/,
    )
    for (const report of [broken.stderr, readFileSync(html, 'utf8')]) {
      const comparison = report.slice(report.indexOf('Against the baseline: 1 regression'))
      for (const text of [
        before.release,
        after.release,
        'split_bill',
        'Unlikely to be chance',
        'p = 0.029',
      ])
        expect(comparison).toContain(text)
    }
  },
)
