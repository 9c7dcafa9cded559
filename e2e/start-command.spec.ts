import { spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { test as base, expect } from '@playwright/test'

const npmStart = ['npm', 'start', '--silent', '--']
const command = [process.execPath, 'dist/cli/main.js']
// Playwright forces colour on, which makes Node print a warning where NO_COLOR is set.
const env = { ...process.env, FORCE_COLOR: undefined }

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern.
  async launch({}, use) {
    const runs = []
    await use(([program, ...args]) => {
      // Its own process group shows whether anything that it started is still alive.
      const child = spawn(program, [...args, '--no-open'], { detached: true, env })
      const output = { stdout: '', stderr: '' }
      for (const name of ['stdout', 'stderr'])
        child[name].on('data', (text) => (output[name] += text))
      const run = {
        child,
        output,
        status: once(child, 'close').then(([status]) => status),
        isAlive: () => signalGroup(child.pid, 0),
        async ready() {
          await expect
            .poll(() => output, { timeout: 45_000 })
            .toMatchObject({ stdout: expect.stringMatching(/chain: .*\n/) })
          return output.stdout.match(/http:\S+/g)
        },
      }
      runs.push(run)
      return run
    })
    for (const { child } of runs) signalGroup(child.pid, 'SIGKILL')
  },
})

test.skip(process.platform === 'win32', 'Windows has neither signals nor process groups.')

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

test('npm start prints three ready lines, for three ports in a row', async ({
  launch,
  request,
}) => {
  const [page, backend, chain] = (await freePorts()).map((port) => `http://127.0.0.1:${port}`)
  const run = launch([...npmStart, '--port', new URL(page).port])
  await run.ready()
  expect(run.output.stdout).toBe(
    `Playground: ${page}\nSandbox backend: ${backend}\nSandbox chain: ${chain}\n`,
  )

  expect(await (await request.get(page)).text()).toContain('Content-Security-Policy')
  const { sandbox } = await (await request.get(`${page}/playground.json`)).json()
  expect(sandbox).toMatchObject({ backendUrl: backend, chain: { rpcUrl: chain } })
  const answer = await request.post(chain, {
    data: { jsonrpc: '2.0', id: 1, method: 'eth_chainId' },
  })
  expect(Number((await answer.json()).result)).toBe(sandbox.chain.id)
})

test('the page chats through --proxy, with a backend started with --protocol', async ({
  launch,
  page,
}) => {
  const [, target] = await launch([...command, '--port', '0', '--protocol', 'g3']).ready()
  const ports = await freePorts(4)
  const run = launch([...command, '--port', String(ports[0]), '--proxy', `${target}/v1/`])
  const [pageUrl, , , proxyUrl] = await run.ready()
  expect(run.output.stdout.split('\n')[3]).toBe(`Proxy: ${proxyUrl}`)
  expect(new URL(proxyUrl).port).toBe(String(ports[3]))

  const turn = page.waitForRequest(`${proxyUrl}/v1/agent/chat`)
  await page.goto(pageUrl)
  await page.getByRole('textbox', { name: 'Message' }).fill('What are my balances?')
  await page.getByRole('button', { name: 'Send', exact: true }).click()
  expect((await turn).postData()).toContain('aomi/main')
  await expect(page.getByRole('log')).toContainText(/connect a wallet/i)
})

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} stops the command with status 0`, async ({ launch }) => {
    const run = launch([...command, '--port', '0'])
    await run.ready()
    run.child.kill(signal)
    expect(await run.status).toBe(0)
    expect(run.output.stderr).toBe('')
    expect(run.isAlive()).toBe(false)
  })
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL']) {
  test(`${signal} to npm alone leaves no process behind`, async ({ launch }) => {
    const run = launch([...npmStart, '--port', '0'])
    const urls = await run.ready()
    run.child.kill(signal)
    await expect.poll(run.isAlive).toBe(false)
    for (const url of urls) await expect(fetch(url)).rejects.toThrow()
  })
}

for (const [offset, part] of ['page', 'backend', 'chain'].entries()) {
  test(`a taken ${part} port gets advice and status 2`, async ({ launch }) => {
    const ports = await freePorts()
    const taken = await occupy(ports[offset])
    const run = launch([...command, '--port', String(ports[0])])
    expect(await run.status).toBe(2)
    taken.close()
    expect(run.output).toEqual({
      stdout: '',
      stderr: `The playground needs ports ${ports[0]} to ${ports[2]} and one is in use, so stop what holds it or choose others with --port.\n`,
    })
    await expect.poll(run.isAlive).toBe(false)
  })
}

test('a bad port gets advice and status 2', async ({ launch }) => {
  for (const port of ['abc', '-1', '1.5', '65534', '']) {
    const run = launch([...command, `--port=${port}`])
    expect(await run.status).toBe(2)
    expect(run.output.stderr).toBe(
      'Give --port a whole number from 1 to 65533, or 0 for any free ports.\n',
    )
  }
})

test('an old Node gets advice and status 2', async ({ launch }) => {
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
