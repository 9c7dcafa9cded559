import { expect, test, vi } from 'vitest'
import { nameBrowserBlocks } from '#core/backend/diagnose/name-browser-blocks.ts'
import { simulateOnChain } from '#core/evm/simulate/simulate-on-chain.ts'
import { createBrowser } from '../testing/browser.ts'

const standIn = vi.hoisted(() => 'http://127.0.0.1:4')
vi.mock('#core/base/known-chains.ts', async (original) => ({
  knownChains: (await original()).knownChains.map((chain) => ({
    ...chain,
    rpcUrls: { default: { http: [standIn] } },
  })),
}))

test("the public RPC backs up the wallet's once it is agreed to, and never a fork or a named RPC", async () => {
  const tab = await createBrowser().open()
  const place = { backendUrl: 'http://127.0.0.1:10' }
  const spare = (at = place) => [
    tab.rpcs.spareOnOffer(at, 8453),
    tab.rpcs.spareClient(at, 8453)?.transport.url,
  ]
  await tab.connectExtension(`0x${'1'.repeat(40)}`, 8453, async () => '0x2105')
  expect(spare()).toEqual([standIn, undefined])

  tab.settings.setState({ publicRpcs: [8453] })
  expect(spare()).toEqual([undefined, standIn])
  expect(tab.rpcs.client(place, 8453).transport.type).toBe('custom')
  expect(spare({ ...place, fork: true })).toEqual([undefined, undefined])

  tab.settings.setState({
    chains: [{ id: 8453, name: 'Mine', symbol: 'ETH', rpcUrl: 'http://127.0.0.1:3' }],
  })
  expect(spare()).toEqual([undefined, undefined])
})

test('an HTTPS page that is kept from a local RPC does not blame the RPC', async () => {
  const safari = { pageOrigin: 'https://page.test', userAgent: 'AppleWebKit/605.1.15' }
  const blocked = () =>
    nameBrowserBlocks(() => Promise.reject(new TypeError('Load failed')), safari)
  const tab = await createBrowser({}, {}, blocked).open()
  tab.settings.setState({ chains: [{ id: 8453, name: 'Mine', symbol: 'ETH', rpcUrl: standIn }] })
  const client = tab.rpcs.client({ backendUrl: 'http://127.0.0.1:10' }, 8453)
  const batch = { chainId: 8453, from: `0x${'1'.repeat(40)}`, calls: [] }
  const sentence = `This browser blocks an HTTPS page from calling ${standIn}.`
  expect((await simulateOnChain(client, batch, {})).note).toContain(sentence)
  await expect(tab.rpcs.chainIdAt(standIn)).rejects.toThrow(sentence)
})
