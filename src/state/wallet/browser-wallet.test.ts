import { afterEach, expect, test, vi } from 'vitest'
import { browserWallet, signText } from './browser-wallet.ts'

const from = '0x1111111111111111111111111111111111111111'
const place = { backendUrl: 'http://127.0.0.1:1' }
const signer = { from, chainId: 1 }
const request = vi.hoisted(() => vi.fn())
vi.mock('../chains.ts', () => ({}))
vi.mock('./wagmi.ts', () => ({
  walletProvider: async () => ({ request }),
  chainIdOf: async () => 1,
  signingConnection: () => signer,
}))
afterEach(() => vi.unstubAllGlobals())

test.for([
  ['preparing', () => browserWallet(place).prepare(signer)],
  ['a send', () => browserWallet(place).send({ ...signer, to: from, data: '0x', value: 1n })],
  ['a message', () => browserWallet(place).sign({ ...signer, kind: 'personal', bytes: '0x01' })],
  ['typed data', () => browserWallet(place).sign({ ...signer, kind: 'typed-data', json: '{}' })],
  ['a sign-in', () => signText(place, from, 'Sign in')],
])('%s reaches the wallet from a tab, and never from a frame', async ([, act]) => {
  request.mockReset()
  request.mockImplementation(async ({ method }) =>
    method === 'eth_accounts' ? [from] : `0x${'ab'.repeat(32)}`,
  )
  vi.stubGlobal('window', { top: 'outer', self: 'page' })
  await expect(act()).rejects.toMatchObject({
    code: 'wallet-not-ready',
    message: expect.stringContaining('frame'),
  })
  expect(request).not.toHaveBeenCalled()

  vi.stubGlobal('window', { top: 'page', self: 'page' })
  await act()
  expect(request).toHaveBeenCalled()
})
