import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { apps } from './apps.ts'
import { chat, judge } from './chat.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

const protocols = ['g2', 'g3', 'actions', 'june']
const wallet = { address: '0x4444444444444444444444444444444444444444', chainId: 31337 }
const sandboxes = {}

beforeAll(async () => {
  const start = async (protocol) => {
    sandboxes[protocol] = await startSandbox({ protocol, paceMs: 5 })
  }
  await Promise.all(protocols.map(start))
})
afterAll(() => Promise.all(Object.values(sandboxes).map((sandbox) => sandbox.stop())))

describe.for(protocols)('on %s', (protocol) => {
  async function run(command, { app, ...flags }) {
    const { backendUrl, apps } = sandboxes[protocol].info
    const { terminal, output } = capturedTerminal()
    const name = Object.keys(apps).find((name) => name.endsWith(app)) ?? app
    const context = { terminal, signal: new AbortController().signal }
    return { status: await command({ backendUrl, app: name, ...flags }, context), ...output }
  }

  test.concurrent('apps finds the protocol, and chat reaches the default App', async () => {
    const listed = JSON.parse((await run(apps, { json: true })).stdout)
    expect(listed.protocol).toBe(protocol)
    expect(listed.apps[0].name).toMatch(/default|main/)
    const { status, stdout } = await run(chat, { prompt: 'Hello', json: true })
    expect(JSON.parse(stdout)).toMatchObject({ ending: 'answered', answer: expect.any(String) })
    expect(status).toBe(0)
  })

  test.concurrent('a swap is streamed once, and listed from its calldata', async () => {
    const prompt = 'Swap 100 USDC for WETH'
    const { status, stdout, stderr } = await run(chat, { app: 'swap', prompt, ...wallet })
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    expect(stdout.match(/I'll check/g)).toHaveLength(1)
    expect(stdout.match(/^\[tool done\]/gm)).toHaveLength(7)
    expect(stdout).toMatch(/^Ready: Swap 100,000,000 base units of token 0x/m)
    expect(stdout).toContain(
      '- Could not be checked: What it would change, since it was not simulated.',
    )
    expect(stdout).toContain(`The App's claim: "${prompt}"`)
  })

  test.concurrent.for([
    ['Crash the turn', 'The turn failed.'],
    ['Fail a tool call', 'failed: The price feed timed out.'],
  ])('"%s" has status 1', async ([prompt, problem]) => {
    const { status, stderr } = await run(chat, { app: 'faults', prompt })
    expect(stderr).toContain(problem)
    expect(status).toBe(1)
  })

  test.concurrent('a private App opens only with its key', async () => {
    const flags = { app: 'invoices', prompt: 'List the invoices' }
    await expect(run(chat, flags)).rejects.toMatchObject({
      code: expect.stringMatching(/^key-required$|^app-unknown$/),
    })
    const { stdout } = await run(chat, { ...flags, apiKey: sandboxes[protocol].info.appKey })
    expect(stdout).toContain('These are the example invoices.')
  })
})

test('on its own sandbox, chat simulates and prints the risks', async () => {
  const { terminal, output } = capturedTerminal()
  const flags = { app: 'faults', prompt: 'Pass off a reverting call' }
  await chat(flags, { terminal, signal: new AbortController().signal })
  expect(output.stdout).toMatch(/: Send 1,0[\d,]+ USDC to 0x/)
  expect(output.stdout).toMatch(/- At worst, you pay 1,0[\d,]+ USDC\./)
  expect(output.stdout).toContain('- Serious risk: The transaction would revert')
})

describe.skipIf(process.platform === 'win32')('as a process', () => {
  function launch(args, env = {}) {
    const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args], {
      detached: true,
      env: { PATH: process.env.PATH, ...env },
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) child[name].on('data', (s) => (output[name] += s))
    return {
      child,
      ended: once(child, 'close').then(([status]) => ({ status, ...output })),
      printed: (text) => vi.waitUntil(() => output.stdout.includes(text), { timeout: 20_000 }),
    }
  }

  async function watched() {
    const proxy = await startFaultProxy(sandboxes.g2.info.backendUrl)
    onTestFinished(() => proxy.stop())
    const ask = (prompt) => ['--backend-url', proxy.url, '--app', 'faults', '--prompt', prompt]
    const interrupts = () => proxy.requests.filter(({ path }) => path.endsWith('/interrupt'))
    return { proxy, ask, interrupts }
  }

  test('Ctrl-C on its own sandbox leaves no process', async () => {
    const { child, printed, ended } = launch(['--app', 'faults', '--prompt', 'Take a slow turn'])
    await printed('silent')
    process.kill(-child.pid, 'SIGINT')
    expect(await ended).toMatchObject({ status: 2, stderr: 'Stopped. Nothing was signed.\n' })
    await vi.waitFor(() => expect(() => process.kill(-child.pid, 0)).toThrow('ESRCH'), 5000)
  })

  test('a timeout interrupts the turn', async () => {
    const { ask, interrupts } = await watched()
    const { status, stdout } = await launch([...ask('Be slow'), '--timeout=2', '--json']).ended
    expect(JSON.parse(stdout).error.message).toBe('No result within 2 s.')
    expect(status).toBe(2)
    expect(interrupts()).toHaveLength(1)
  })

  test('a closed pipe interrupts the turn, quietly', async () => {
    const { ask, interrupts } = await watched()
    const { child, printed, ended } = launch(ask('Stream a long answer'))
    await printed('Part 1')
    child.stdout.destroy()
    expect(await ended).toMatchObject({ status: 2, stderr: '' })
    expect(interrupts()).toHaveLength(1)
  })

  test('the key from the environment or its file is sent, and a mistyped flag is not echoed', async () => {
    const { proxy } = await watched()
    const file = `${folderWith({ '.env': 'A=1\n  \nAOMI_API_KEY=filed\n' })}/.env`
    const apps = ['apps', '--backend-url', proxy.url, '--env-file', file]
    const [, , typo] = await Promise.all([
      launch(apps, { AOMI_API_KEY: 'planted' }).ended,
      launch(apps).ended,
      launch(['apps', '--api-kye=planted']).ended,
    ])
    expect(proxy.requests.map(({ headers }) => headers['aomi-app-key'])).toEqual(
      expect.arrayContaining(['planted', 'filed']),
    )
    expect(typo).toMatchObject({ status: 2, stderr: expect.stringContaining("'--api-kye'") })
    expect(typo.stderr).not.toContain('planted')
  })

  test('an echoed key or token is not shown', async () => {
    const { proxy } = await watched()
    const body = (value) => ({ status: 200, body: JSON.stringify(value) })
    proxy.answer(/anonymous/, body({ token: 'planted-token' }))
    proxy.answer(/apps/, body([{ name: 'a', label: 'planted-key planted-token \x1b[2J' }]))
    const { terminal, output } = capturedTerminal()
    const context = { terminal, signal: new AbortController().signal }
    await apps({ backendUrl: proxy.url, apiKey: 'planted-key' }, context)
    expect(output.stdout).toBe('a  [redacted] [redacted] \\u{1b}[2J\n')

    // This spelling of the same server is not taken for loopback.
    const backendUrl = proxy.url.replace('127.0.0.1', '[::ffff:7f00:1]')
    await expect(apps({ backendUrl, apiKey: 'planted-key' }, context)).rejects.toThrow('plain http')
  })
})

test.each([
  ['Error: the price service answered 500', 1],
  ['{"success":false}', 1],
  ['Tracking error: 0.4%', 0],
])('a tool that answers %s gives status %i', (result, status) => {
  const call = { type: 'tool', key: 'k', name: 'get_price', status: 'done', result }
  const problems = status ? [`get_price failed: ${result}`] : []
  expect(judge('answered', [call], [])).toEqual({ status, problems })
})
