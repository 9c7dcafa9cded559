import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { forkHeader } from '#core/base/sandbox-info.ts'
import { createBrowser } from '../testing/browser.ts'

const from = '0x1111111111111111111111111111111111111111'
const signer = { from, chainId: 8453 }
const call = { ...signer, to: from, data: '0x', value: 1n }
const message = { ...signer, kind: 'personal', bytes: '0x01' }
const hosted = { backendUrl: 'http://127.0.0.1:10' }
const chain = { id: 8453, name: 'Fork', rpcUrl: 'http://127.0.0.1:2', fork: { symbol: 'ETH' } }
const sandbox = { backendUrl: 'http://127.0.0.1:1', chain, apps: {} }

const signings = [
  ({ wallet }, place) => wallet.inBrowser(place).prepare(signer),
  ({ wallet }, place) => wallet.inBrowser(place).send(call),
  ({ wallet }, place) => wallet.inBrowser(place).sign(message),
  ({ wallet }, place) =>
    wallet.inBrowser(place).sign({ ...signer, kind: 'typed-data', json: '{}' }),
  ({ wallet }, place) => wallet.signText(place, from, 'Sign in'),
]
const acts = [...signings, ({ wallet }, place) => wallet.switchChain(place, 8453)]

async function withExtension() {
  const tab = await createBrowser({ sandbox }).open()
  const answers = { eth_accounts: [from], eth_chainId: '0x2105' }
  const request = vi.fn(async ({ method }) => answers[method] ?? `0x${'ab'.repeat(32)}`)
  await tab.connectExtension(from, 8453, request)
  return { tab, request }
}

/** It answers everything with a JSON-RPC result, and says that it is a fork. */
async function serve() {
  const headers = { [forkHeader]: 'true', 'Content-Type': 'application/json' }
  const server = createServer((_, response) =>
    response.writeHead(200, headers).end('{"result":null}'),
  )
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

test.for([
  ['the forked sandbox', () => ({ backendUrl: sandbox.backendUrl }), chain.rpcUrl],
  ['a thread whose fork has gone', () => ({ ...hosted, fork: true }), false],
  [
    'a backend that says it is a fork',
    async ({ connections }) => {
      const backendUrl = await serve()
      await connections.at(backendUrl).fetch(`${backendUrl}/health`)
      return { backendUrl }
    },
    false,
  ],
])('nothing reaches the wallet from %s', async ([, find, rpcUrl]) => {
  const { tab, request } = await withExtension()
  const place = await find(tab)
  for (const act of acts) await expect(act(tab, place)).rejects.toThrow('never signs for a fork')
  await expect(tab.wallet.signerFor(place).sign(message)).rejects.toThrow('fork')
  expect(tab.rpcs.canRead(place, 8453) && tab.rpcs.client(place, 8453).transport.url).toBe(rpcUrl)
  expect(tab.chains.at(place, 8453).blockExplorers).toBeUndefined()
  expect(request).not.toHaveBeenCalled()
})

test('another backend gets the real chain of the same id, and the real wallet', async () => {
  const { tab, request } = await withExtension()
  for (const act of acts) await act(tab, hosted)
  await tab.rpcs.client(hosted, 8453).request({ method: 'eth_blockNumber' })
  expect(request.mock.calls.map(([{ method }]) => method)).toEqual(
    expect.arrayContaining(['eth_sendTransaction', 'personal_sign', 'eth_blockNumber']),
  )
  expect(tab.chains.byId(8453).name).toBe('Base')
  await expect(tab.wallet.onFork(hosted).send(call)).rejects.toThrow('not running on')
})

test('the Sandbox wallet does not lend the fork to another backend', async () => {
  const tab = await createBrowser({
    sandbox: { ...sandbox, chain: { ...chain, rpcUrl: await serve() } },
  }).open()
  await tab.connectWallet('sandbox')
  expect(tab.rpcs.canRead(hosted, 8453)).toBe(false)
  await expect(tab.wallet.signerFor(hosted).send(call)).rejects.toThrow('No wallet that can sign')
})

test('nothing reaches the wallet from a frame', async () => {
  const { tab, request } = await withExtension()
  tab.page.top = 'outer'
  for (const act of signings) await expect(act(tab, hosted)).rejects.toThrow('inside a frame')
  expect(request).not.toHaveBeenCalled()
})

test('a record is traced on its own local chain, whichever wallet and RPC come later', async () => {
  const local = { id: 31337, name: 'Sandbox', rpcUrl: 'http://127.0.0.1:2' }
  const tab = await createBrowser({ sandbox: { ...sandbox, chain: local } }).open()
  const setRpc = (rpcUrl) => tab.settings.setState({ chains: rpcUrl ? [{ ...local, rpcUrl }] : [] })
  const rpcOf = (origin) => tab.rpcs.clientOfRecord(origin, 31337).transport.url
  setRpc('http://127.0.0.1:3')
  const origin = { ...hosted, rpcUrl: tab.rpcs.localUrl(hosted, 31337) }
  expect(rpcOf({ backendUrl: sandbox.backendUrl })).toBe(local.rpcUrl)

  await tab.connectWallet('sandbox')
  setRpc(undefined)
  expect(rpcOf(origin)).toBe('http://127.0.0.1:3')
  expect(() => rpcOf(hosted)).toThrow('no way to read')
})
