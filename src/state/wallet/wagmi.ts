import { createClient, custom, type EIP1193Provider } from 'viem'
import { createConfig } from 'wagmi'
import { getConnection } from 'wagmi/actions'
import type { WalletState } from '#core/backend/backend.ts'
import { PlaygroundError } from '#core/errors.ts'
import { knownChains } from '#core/known-chains.ts'
import { sandboxChain } from '../chains.ts'
import { walletStorage } from '../wallet-storage.ts'
import { sandboxConnector } from './sandbox-connector.ts'
import { watchConnector, watchConnectorId } from './watch-connector.ts'

export const wagmiConfig = createConfig({
  chains: knownChains,
  storage: walletStorage,
  connectors: [...(sandboxChain ? [sandboxConnector(sandboxChain)] : []), watchConnector],
  // wagmi only finds and connects wallets. Its default transport would call public RPCs unasked.
  client: ({ chain }) =>
    createClient({
      chain,
      transport: custom({
        request: () => Promise.reject(new Error('Use rpcClient to read a chain.')),
      }),
    }),
})

export function walletState(): WalletState | undefined {
  const { address, chainId, isConnected } = getConnection(wagmiConfig)
  return isConnected && address && chainId ? { address, chainId } : undefined
}

/** The connected wallet, unless it is only an address being watched. */
export function signingConnection() {
  const connection = getConnection(wagmiConfig)
  const canSign = connection.status === 'connected' && connection.connector.id !== watchConnectorId
  return canSign ? connection : undefined
}

export async function walletProvider(): Promise<EIP1193Provider> {
  const connection = signingConnection()
  if (!connection) {
    throw new PlaygroundError('wallet-not-ready', 'No wallet that can sign is connected.', {
      hint: 'Connect one, then try again.',
    })
  }
  return (await connection.connector.getProvider()) as EIP1193Provider
}

export async function chainIdOf(provider: EIP1193Provider): Promise<number> {
  return Number(await provider.request({ method: 'eth_chainId' }))
}
