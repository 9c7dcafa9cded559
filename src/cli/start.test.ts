import { spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { createPublicClient, http } from 'viem'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { ensureBuilt } from './checkout/ensure-built.js'

const npmStart = ['npm', 'start', '--silent', '--']
const command = [process.execPath, 'dist/cli/main.js']
const patiently = { timeout: 20_000 }

beforeAll(ensureBuilt, 120_000)

function launch([program, ...args]) {
  // Its own process group shows whether anything that it started is still alive.
  const child = spawn(program, [...args, '--no-open'], { detached: true })
  onTestFinished(() => void signalGroup(child.pid, 'SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text))
  return {
    child,
    output,
    status: once(child, 'close').then(([status]) => status),
    isAlive: () => signalGroup(child.pid, 0),
    async ready() {
      await expect
        .poll(() => output, patiently)
        .toMatchObject({ stdout: expect.stringMatching(/chain: .*\n/) })
      return output.stdout.match(/http:\S+/g)
    },
  }
}

function signalGroup(leader, signal) {
  try {
    return process.kill(-leader, signal)
  } catch {
    return false
  }
}

async function occupy(port) {
  const server = createServer().unref()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return server
}

const isFree = (port) =>
  occupy(port)
    .then((server) => once(server.close(), 'close'))
    .then(
      () => true,
      () => false,
    )

/** From below the range that the system hands out, so that no other test takes them meanwhile. */
async function freePorts(length = 3) {
  const first = randomInt(20_000, 30_000)
  const ports = Array.from({ length }, (_, offset) => first + offset)
  return (await Promise.all(ports.map(isFree))).every(Boolean) ? ports : freePorts(length)
}

test('npm start prints three ready lines, for three ports in a row', async () => {
  const [page, backend, chain] = (await freePorts()).map((port) => `http://127.0.0.1:${port}`)
  const run = launch([...npmStart, '--port', new URL(page).port])
  await run.ready()
  expect(run.output.stdout).toBe(
    `Playground: ${page}\nSandbox backend: ${backend}\nSandbox chain: ${chain}\n`,
  )

  expect(await (await fetch(page)).text()).toContain('Content-Security-Policy')
  const { sandbox } = await (await fetch(`${page}/playground.json`)).json()
  expect(sandbox).toMatchObject({ backendUrl: backend, chain: { rpcUrl: chain } })
  expect(await createPublicClient({ transport: http(chain) }).getChainId()).toBe(sandbox.chain.id)

  const headers = { Origin: page, 'Content-Type': 'application/json' }
  const guest = await fetch(`${backend}/api/auth/widget/guest`, {
    method: 'POST',
    headers,
    body: '{}',
  })
  const daysLeft = ((await guest.json()).expires_at - Date.now() / 1000) / 86_400
  expect(daysLeft).toBeGreaterThan(300)
})

test('--proxy takes the fourth port', async () => {
  const [, target] = await launch([...command, '--port', '0']).ready()
  const ports = await freePorts(4)
  const run = launch([...command, '--port', String(ports[0]), '--proxy', target])
  const [, , , proxyUrl] = await run.ready()
  expect(run.output.stdout.split('\n')[3]).toBe(`Proxy: ${proxyUrl}`)
  expect(new URL(proxyUrl).port).toBe(String(ports[3]))
})

// Windows has neither signals nor process groups.
describe.skipIf(process.platform === 'win32')('stopping', () => {
  test.for(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s ends the command with status 0', async (signal) => {
    const run = launch([...command, '--port', '0'])
    await run.ready()
    run.child.kill(signal)
    expect(await run.status).toBe(0)
    expect(run.output.stderr).toBe('')
    expect(run.isAlive()).toBe(false)
  })

  test.for([
    ['Ctrl-C', (npm) => signalGroup(npm.pid, 'SIGINT')],
    ['SIGTERM to npm alone', (npm) => npm.kill('SIGTERM')],
    ['SIGHUP to npm alone', (npm) => npm.kill('SIGHUP')],
    ['SIGKILL to npm alone', (npm) => npm.kill('SIGKILL')],
  ])('%s leaves no process behind', async ([, stop]) => {
    const run = launch([...npmStart, '--port', '0'])
    const urls = await run.ready()
    stop(run.child)
    await expect.poll(run.isAlive, patiently).toBe(false)
    for (const url of urls) await expect(fetch(url)).rejects.toThrow()
  })

  test('it outlives the shell that left npm in the background', async () => {
    const run = launch(['sh', '-c', `${npmStart.join(' ')} --port 0 "$0" & read line`])
    const [page] = await run.ready()
    run.child.stdin.end()
    await once(run.child, 'exit')
    // Several looks at its parent.
    await setTimeout(400)
    expect((await fetch(page)).ok).toBe(true)
  })
})

test.for(['page', 'backend', 'chain'].map((part, offset) => [part, offset]))(
  'a taken %s port gets advice and status 2',
  async ([, offset]) => {
    const ports = await freePorts()
    const taken = await occupy(ports[offset])
    const run = launch([...command, '--port', String(ports[0])])
    expect(await run.status).toBe(2)
    taken.close()
    expect(run.output).toEqual({
      stdout: '',
      stderr: `The playground needs ports ${ports[0]} to ${ports[2]} and one is in use, so stop what holds it or choose others with --port.\n`,
    })
    await expect.poll(run.isAlive, patiently).toBe(false)
  },
)

test('a bad port gets advice and status 2', async () => {
  for (const port of ['abc', '-1', '1.5', '65534', '']) {
    const run = launch([...command, `--port=${port}`])
    expect(await run.status).toBe(2)
    expect(run.output.stderr).toBe(
      'Give --port a whole number from 1 to 65533, or 0 for any free ports.\n',
    )
  }
})

test('an old Node gets advice and status 2', async () => {
  const pretend =
    "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.18.3'})"
  for (const entry of ['dist/cli/main.js', 'src/cli/checkout/cli.js']) {
    const run = launch([process.execPath, '--import', pretend, entry])
    expect(await run.status).toBe(2)
    expect(run.output.stderr).toMatch(
      /^Aomi Playground needs Node 20\.19\+ .* this is 20\.18\.3, .*\n$/,
    )
  }
})
