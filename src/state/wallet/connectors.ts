import type { Address } from 'viem'
import { createConnector } from 'wagmi'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { fundOnFork } from '#core/evm/fund-on-fork.ts'
import type { PageStorage } from '../storage/storage.ts'
import type { Chains } from './chains.ts'

export const sandboxConnectorId = 'sandbox'
export const watchConnectorId = 'watch-only'

interface LocalWallet {
  id: string
  name: string
  address(): Promise<Address>
  chainId(): number
  provider: object
}

/** The wallets that live in the page: one for people with no extension, and a watched address. */
export function createConnectors(
  { persisted, sandboxKey }: PageStorage,
  { local, sandbox }: Chains,
) {
  /** Which of them is connected, so that it comes back after a reload. */
  const connected = persisted('local-wallet', z.object({ id: z.optional(z.string()) }), {})
  const watchedSchema = z.object({ address: z.optional(addressSchema), chainId: z.number() })
  const watched = persisted('watched', watchedSchema, { chainId: 1 })

  // Signing needs elliptic-curve code, which people with a wallet of their own never download.
  const sandboxSigner = async () => (await import('./sandbox-signer.ts')).sandboxSigner(sandboxKey)

  const wallets: (LocalWallet | undefined)[] = [
    sandbox && {
      id: sandboxConnectorId,
      name: 'Sandbox wallet',
      async address() {
        const { address } = await sandboxSigner()
        if (local?.fork) await fundOnFork(local.rpcUrl, address)
        return address
      },
      chainId: () => sandbox.id,
      provider: {
        request: async (request: { method: string }) =>
          (await sandboxSigner()).answer(sandbox, request),
      },
    },
    {
      id: watchConnectorId,
      name: 'Watch-only',
      address: async () => addressSchema.parse(watched.getState().address),
      chainId: () => watched.getState().chainId,
      provider: {},
    },
  ]

  const toConnector = ({ id, name, address, chainId, provider }: LocalWallet) =>
    createConnector(() => ({
      id,
      name,
      type: 'local',
      async connect() {
        const accounts = [await address()]
        connected.setState({ id })
        // wagmi types this by a `withCapabilities` option that we never pass.
        return { accounts: accounts as never, chainId: chainId() }
      },
      async disconnect() {
        if (connected.getState().id === id) connected.setState({ id: undefined })
      },
      isAuthorized: async () => connected.getState().id === id,
      getAccounts: async () => [await address()],
      getChainId: async () => chainId(),
      getProvider: async () => provider,
      onAccountsChanged() {},
      onChainChanged() {},
      onDisconnect() {},
    }))

  return { connectors: wallets.filter((one) => !!one).map(toConnector), watched, sandboxSigner }
}
