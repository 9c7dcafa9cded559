import type { Chain } from 'viem'
import { fundOnFork } from '#core/fund-on-fork.ts'
import { sandbox } from '../sandbox.ts'
import { localConnector } from './local-connector.ts'

export const sandboxConnectorId = 'sandbox'

// Signing needs elliptic-curve code, which people with a wallet of their own never download.
const signer = () => import('./sandbox-signer.ts')

/** A wallet for people with no extension. */
export function sandboxConnector(chain: Chain) {
  return localConnector({
    id: sandboxConnectorId,
    name: 'Sandbox wallet',
    async address() {
      const { address } = (await signer()).sandboxAccount()
      if (sandbox?.chain.fork) await fundOnFork(sandbox.chain.rpcUrl, address)
      return address
    },
    chainId: () => chain.id,
    provider: async () => ({
      request: async (request: { method: string; params?: unknown }) =>
        (await signer()).answer(chain, request),
    }),
  })
}
