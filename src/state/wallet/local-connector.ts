import type { Address } from 'viem'
import { createConnector } from 'wagmi'
import * as z from 'zod/mini'
import { persistedStore } from '../persisted-store.ts'

/** Which of the page's own wallets is connected, so that it comes back after a reload. */
const connected = persistedStore('local-wallet', z.object({ id: z.optional(z.string()) }), {})

interface LocalWallet {
  id: string
  name: string
  address(): Promise<Address>
  chainId(): number
  provider(): Promise<object>
}

/** A wagmi connector for a wallet that lives in the page. */
export function localConnector({ id, name, address, chainId, provider }: LocalWallet) {
  return createConnector(() => ({
    id,
    name,
    type: 'local',
    async connect() {
      const accounts = [await address()]
      connected.setState({ id })
      // wagmi types this by a `withCapabilities` option that we never pass.
      return { accounts: accounts as never, chainId: chainId() }
    },
    disconnect: async () => connected.setState({ id: undefined }),
    isAuthorized: async () => connected.getState().id === id,
    getAccounts: async () => [await address()],
    getChainId: async () => chainId(),
    getProvider: provider,
    onAccountsChanged() {},
    onChainChanged() {},
    onDisconnect() {},
  }))
}
