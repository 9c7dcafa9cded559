import { beforeEach, expect, test, vi } from 'vitest'
import { forkHeader } from '#core/sandbox-info.ts'
import { chainAt, chainById } from './chains.ts'
import { noteFork } from './fork.ts'
import { canRead, rpcClient } from './rpc.ts'
import { browserWallet, signText, switchChain } from './wallet/browser-wallet.ts'
import { forkWallet } from './wallet/fork-wallet.ts'

const { request, connection, sandbox } = vi.hoisted(() => {
  const request = vi.fn()
  const address = '0x1111111111111111111111111111111111111111'
  const connector = { id: 'injected', getProvider: async () => ({ request }) }
  const chain = { id: 8453, name: 'Fork', rpcUrl: 'http://127.0.0.1:2', fork: { symbol: 'ETH' } }
  return {
    request,
    connection: { status: 'connected', address, chainId: 8453, connector },
    sandbox: { backendUrl: 'http://127.0.0.1:1', chain },
  }
})
vi.mock('./sandbox.ts', () => ({ sandbox }))
vi.mock('./settings.ts', () => ({ settings: { getState: () => ({ chains: [], publicRpcs: [] }) } }))
vi.mock('./persisted-store.ts', () => ({ persistedStore: () => ({ getState: () => ({}) }) }))
vi.mock('./wallet-storage.ts', () => ({ walletStorage: null }))
vi.mock('./wallet/frame.ts', () => ({ refuseInFrame() {} }))
vi.mock('wagmi/actions', () => ({ getConnection: () => connection }))

const from = connection.address
const signer = { from, chainId: 8453 }
const call = { ...signer, to: from, data: '0x', value: 1n }
const message = { ...signer, kind: 'personal', bytes: '0x01' }
const hosted = { backendUrl: 'http://127.0.0.1:10' }
const acts = [
  (place) => browserWallet(place).prepare(signer),
  (place) => browserWallet(place).send(call),
  (place) => browserWallet(place).sign(message),
  (place) => signText(place, from, 'Sign in'),
  (place) => switchChain(place, 8453),
]

beforeEach(() => {
  connection.connector.id = 'injected'
  const answers = { eth_accounts: [from], eth_chainId: '0x2105' }
  request.mockReset()
  request.mockImplementation(async ({ method }) => answers[method] ?? `0x${'ab'.repeat(32)}`)
})

noteFork('http://127.0.0.1:3/health', new Response('', { headers: { [forkHeader]: 'true' } }))

test.for([
  ['the forked sandbox', { backendUrl: sandbox.backendUrl }, sandbox.chain.rpcUrl],
  ['a thread whose fork has gone', { ...hosted, fork: true }, false],
  ['a backend that says it is a fork', { backendUrl: 'http://127.0.0.1:3' }, false],
])('nothing reaches the wallet from %s', async ([, place, rpcUrl]) => {
  for (const act of acts) await expect(act(place)).rejects.toThrow('never signs for a fork')
  await expect(forkWallet(place).sign(message)).rejects.toThrow('fork')
  expect(canRead(place, 8453) && rpcClient(place, 8453).transport.url).toBe(rpcUrl)
  expect(chainAt(place, 8453).blockExplorers).toBeUndefined()
  expect(request).not.toHaveBeenCalled()
})

test('another backend gets the real chain of the same id, and the real wallet', async () => {
  for (const act of acts) await act(hosted)
  await rpcClient(hosted, 8453).request({ method: 'eth_blockNumber' })
  expect(request.mock.calls.map(([{ method }]) => method)).toEqual(
    expect.arrayContaining(['eth_sendTransaction', 'personal_sign', 'eth_blockNumber']),
  )
  expect(chainById(8453).name).toBe('Base')
  await expect(forkWallet(hosted).send(call)).rejects.toThrow('not running on')
})

test('the Sandbox wallet does not lend the fork to another backend', async () => {
  connection.connector.id = 'sandbox'
  expect(canRead(hosted, 8453)).toBe(false)
  await expect(browserWallet(hosted).send(call)).rejects.toThrow('No wallet that can sign')
})
