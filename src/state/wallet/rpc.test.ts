import { expect, test, vi } from 'vitest'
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
