import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { request } from 'node:http'
import { parseEther } from 'viem'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createHttp } from '#core/backend/http.ts'
import { startSandbox } from './start-sandbox.ts'
import { origin, sandboxForFile, visit } from './testing/visitor.ts'

vi.setConfig({ testTimeout: 30_000 })
const sandbox = sandboxForFile()

function processes() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, name]) => !state.startsWith('Z') && name !== 'ps')
    .map(([pid, parent, , name]) => ({ pid: Number(pid), parent: Number(parent), name }))
}

function descendants(root, all = processes()) {
  return all
    .filter(({ parent }) => parent === root)
    .flatMap((each) => [each, ...descendants(each.pid, all)])
}

/** fetch cannot set Host. */
async function statusOf(url, headers) {
  const call = request(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
  }).end('{"jsonrpc":"2.0","id":1,"method":"eth_chainId"}')
  const [response] = await once(call, 'response')
  return response.resume().statusCode
}

test.each([
  [{ Origin: origin }, 200, 200],
  [{ Origin: 'https://[::1]:8443' }, 200, 200],
  [{}, 200, 200],
  [{ 'Transfer-Encoding': 'chunked' }, 200, 200],
  [{ Origin: 'chrome-extension://abcdef' }, 403, 200],
  [{ Origin: 'https://other.invalid' }, 403, 403],
  [{ Origin: 'http://localhost.other.invalid' }, 403, 403],
  [{ Origin: 'null' }, 403, 403],
  [{ Host: 'other.invalid', Origin: origin }, 403, 403],
  [{ Host: '127.0.0.1.other.invalid' }, 403, 403],
  [{ 'Sec-Fetch-Site': 'cross-site' }, 403, 403],
  [{ 'Content-Type': 'text/plain' }, 415, 415],
])('%j gets %i from the backend and %i from the chain', async (headers, backend, chain) => {
  expect(await statusOf(`${sandbox.info.backendUrl}/api/auth/guest`, headers)).toBe(backend)
  expect(await statusOf(sandbox.info.chain.rpcUrl, headers)).toBe(chain)
})

test('an address is funded once, with no block and no nonce', async () => {
  const user = await visit(sandbox)
  const block = await user.chain.getBlockNumber({ cacheTime: 0 })
  const read = () =>
    Promise.all([user.chain.getBalance(user), user.tokenBalance(sandbox.contracts.usdc)])
  const funds = [parseEther('100'), 10_000_000_000n]
  expect(await read()).toEqual(funds)
  await user.ask('Balance')
  expect(await read()).toEqual(funds)
  expect(await user.chain.getTransactionCount(user)).toBe(0)
  expect(await user.chain.getBlockNumber({ cacheTime: 0 })).toBe(block)
})

test('a stop in mid-turn, and a taken port, leave no process', async () => {
  const before = descendants(process.pid)
  const second = await startSandbox()
  const user = await visit(second, 'faults')
  await user.start('Take a slow turn')
  await second.stop()
  await expect(user.chain.getChainId()).rejects.toThrow()

  const port = Number(new URL(sandbox.info.backendUrl).port)
  await expect(startSandbox({ backendPort: port })).rejects.toMatchObject({
    code: 'EADDRINUSE',
    port,
  })
  expect(descendants(process.pid)).toEqual(before)
})

test.each(['SIGKILL', 'SIGTERM'])('%s to the parent takes anvil with it', async (signal) => {
  const entry = JSON.stringify(new URL('start-sandbox.ts', import.meta.url).href)
  const script = `import(${entry}).then((m) => m.startSandbox()).then(() => console.log('ready'))`
  const parent = spawn(process.execPath, ['--import', 'tsx', '-e', script])
  onTestFinished(() => void parent.kill('SIGKILL'))
  await once(parent.stdout, 'data')
  const family = descendants(parent.pid)
  expect(family.some(({ name }) => name.endsWith('anvil'))).toBe(true)
  parent.kill(signal)
  const survivors = () => processes().filter(({ pid }) => family.some((each) => each.pid === pid))
  await expect.poll(survivors, { timeout: 5000 }).toEqual([])
})

test.for([
  ['g2', '/v1/agent/chat'],
  ['june', '/api/chat'],
])('%s: a chain that dies is reported once, and by each door', async ([protocol, path]) => {
  const before = descendants(process.pid).map(({ pid }) => pid)
  const onChainStopped = vi.fn()
  const { info, stop } = await startSandbox({ protocol, onChainStopped })
  onTestFinished(stop)
  const anvil = descendants(process.pid).find(
    ({ pid, name }) => name.endsWith('anvil') && !before.includes(pid),
  )
  process.kill(anvil.pid, 'SIGKILL')
  await vi.waitFor(() => expect(onChainStopped).toHaveBeenCalledOnce(), 5000)
  const post = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: '{}' }
  expect(await (await fetch(info.chain.rpcUrl, post)).text()).toContain('chain has stopped')
  await expect(createHttp(info.backendUrl).text({ method: 'POST', path })).rejects.toThrow(
    "The sandbox's chain has stopped.",
  )
})
